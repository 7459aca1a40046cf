import { defineConfig } from "../core/extensions/config.ts";

/** What `#config` stands for in a project without a nightdesk.config.ts. */
export default defineConfig({ extensions: [] });
