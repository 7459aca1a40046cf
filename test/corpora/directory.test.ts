import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { exported, importing } from "../directory/support.ts";
import { startMailDesk } from "../support/mail.ts";
import { dataFile } from "./data.ts";

test("a former system's directory is kept whole, with nothing declared", async () => {
  const desk = await startMailDesk();
  const file = readFileSync(dataFile("faults", "files/directory-with-history.csv"), "utf8");
  expect(await importing(desk, file)).toMatchObject({ rows: 3, refused: [], notes: [], ignored: [] });
  expect(await exported(desk)).toMatchObject([
    {
      Kanton: "ZH",
      Gründungsjahr: "2005",
      Teamgrösse: "12",
      Leistungen: "LMS, Beratung",
      profileUrls: "/agenturen/musterwerk/",
    },
    { attempts: "3", lastContact: "2026-12-31" },
    { category: "Lernplattform", attempts: "1", blocked: "opt-out" },
  ]);
});
