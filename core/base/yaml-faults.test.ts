import { expect, test } from "vitest";
import { settingsSchema } from "./settings/settings.ts";
import { readYaml } from "./yaml-document.ts";

test.each([
  ["language:\u00A0en\ntimeZone: UTC\n", 1, "no-break space"],
  ["language: en\n\u00A0\u00A0timeZone: UTC\n", 2, "no-break space"],
  ["language: en\nsite:\n  # name: Sample\n", 2, "site: is empty"],
  ["money:\n  perDollar: 0,85\n", 2, "money.perDollar: must be a number without quotes"],
  ["articles:\n  approveAll: yes\n", 2, "must be true or false"],
  ["articles:\n  perDay: 2.5\n", 2, "must be a whole number"],
  ["articles:\n  forbiddenPhrases: cures, heals\n", 2, "must be a list"],
  ["site:\n  name: 1984\n", 2, "put it in quotes"],
  ["money: { month: 9 }\nmoney: { run: 1 }\n", 2, "given twice"],
])("%j is refused at line %i as: %s", (text, line, cause) => {
  expect(readYaml(text, settingsSchema).problems).toEqual([{ line, message: expect.stringContaining(cause) }]);
});
