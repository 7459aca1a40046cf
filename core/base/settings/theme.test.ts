import { expect, test } from "vitest";
import { theme } from "./theme.ts";

test("a colour is refused unless it is readable on its page", () => {
  const fault = (colours) =>
    theme.colours
      .safeParse(colours)
      .error?.issues.map(({ message }) => message)
      .join();
  expect(fault({ accent: "#1a5fb4", accentOnDark: "#99c1f1" })).toBeUndefined();
  expect(fault({ accent: "#ffcc00" })).toContain("darker");
  expect(fault({ accentOnDark: "#1a5fb4" })).toContain("lighter");
  expect(fault({ accent: "red; } body { display: none" })).toContain("use a colour");
});
