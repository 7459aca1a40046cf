import type { FC } from "hono/jsx";

/** Strokes on a grid of 24. */
const DRAWINGS = {
  sun: "M8 12a4 4 0 1 0 8 0a4 4 0 1 0-8 0M12 3v2M12 19v2M3 12h2M19 12h2M5.6 5.6L7 7M17 17l1.4 1.4M5.6 18.4L7 17M17 7l1.4-1.4",
  tray: "M3 13l3-8h12l3 8v6H3zM3 13h5l1.5 3h5l1.5-3h5",
  sheet: "M6 3h8l5 5v13H6zM14 3v5h5M9.5 13h6M9.5 17h6",
  books: "M4 4h4v16H4zM8 7h4v13H8zM13.5 6.5l3.7-1l3.8 13.5l-3.7 1z",
  house: "M5 21V4h9v17M14 10h5v11M3 21h18M8.5 8h2M8.5 12h2M8.5 16h2",
  letter: "M3 5.5h18v13H3zM3 7l9 6.5L21 7",
  sliders: "M4 8h9M17 8h3M4 16h3M11 16h9M13 8a2 2 0 1 0 4 0a2 2 0 1 0-4 0M7 16a2 2 0 1 0 4 0a2 2 0 1 0-4 0",
  pulse: "M3 12h4l3-7l4 14l3-7h4",
  lens: "M4 10.5a6.5 6.5 0 1 0 13 0a6.5 6.5 0 1 0-13 0M15.2 15.2L20 20",
  tick: "M5 12.5l4.5 4.5L19 7.5",
};

export type IconName = keyof typeof DRAWINGS;

export const Icon: FC<{ name: IconName }> = ({ name }) => (
  <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
    <path d={DRAWINGS[name]} />
  </svg>
);
