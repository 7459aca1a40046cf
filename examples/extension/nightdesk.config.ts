import { defineConfig } from "nightdesk";
import { callBacks } from "./call-backs.ts";

export default defineConfig({ extensions: [callBacks] });
