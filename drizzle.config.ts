import { defineConfig } from "drizzle-kit";

// This driver also writes migrations.js, which puts the migrations into the Worker for the sake of old backups.
export default defineConfig({
  dialect: "sqlite",
  driver: "durable-sqlite",
  casing: "snake_case",
  schema: "./d1/schema",
  out: "./d1/migrations",
});
