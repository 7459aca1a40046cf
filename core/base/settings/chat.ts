import { z } from "zod";
import { cap } from "./loosening.ts";

const aMatrixUser = z.string().regex(/^@[^\s:]+:\S+$/, 'use a Matrix id in quotes, such as "@ada:example.org"');

export const chatSettings = {
  chat: z
    .strictObject({
      idleMinutes: cap(
        z.int().min(1).max(120).default(25).describe("A work sandbox is stopped after this long unused."),
      ),
      commandSeconds: cap(z.int().min(1).max(600).default(120).describe("How long one command may run in it.")),
    })
    .prefault({}),
  matrix: z
    .strictObject({
      room: z
        .string()
        .regex(/^![^\s/]+$/, 'use the room\'s id in quotes, such as "!abc:example.org", and not its alias')
        .optional()
        .describe("The id of a private, unencrypted room. Without one, Matrix is not used."),
      senders: z
        .record(aMatrixUser, z.email().toLowerCase())
        .default({})
        .describe("By Matrix id, the address of the person whose role a sender has. Nobody else is heard."),
    })
    .prefault({}),
};
