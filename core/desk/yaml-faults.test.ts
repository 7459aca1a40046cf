import { expect, test } from "vitest";
import { settingsSchema } from "./settings/settings.ts";
import { readYaml } from "./yaml-document.ts";

test.each([
  ["language:\u00A0en\ntimeZone: UTC\n", 1, "no-break space"],
  ["language: en\n\u00A0\u00A0timeZone: UTC\n", 2, "no-break space"],
  ["language: en\nsite:\n  # name: Sample\n", 2, "site: is empty"],
  ["money:\n  perDollar: 0,85\n", 2, "money.perDollar: must be a number without quotes"],
])("%j is refused at line %i as: %s", (text, line, cause) => {
  expect(readYaml(text, settingsSchema).problems).toEqual([{ line, message: expect.stringContaining(cause) }]);
});
