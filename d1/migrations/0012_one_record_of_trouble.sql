DROP TABLE `faults`;--> statement-breakpoint
DROP TABLE `run_failures`;--> statement-breakpoint
ALTER TABLE `assignments` DROP COLUMN `stuck`;--> statement-breakpoint
ALTER TABLE `interviews` DROP COLUMN `stuck`;