import { z } from "zod";
import { gate } from "./loosening.ts";

const backups = z
  .strictObject({
    nightly: gate(
      z.boolean().default(true).describe("Whether the database is copied to R2 each night on which it has changed."),
    ),
    keepDays: z.int().min(1).max(365).default(14).describe("How long a backup stays in R2. The newest always does."),
  })
  .prefault({});

export const transferSettings = { backups };
