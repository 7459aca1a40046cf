import type { FC } from "hono/jsx";
import type { Place, Visit } from "./section.ts";
import { Icon } from "./ui/icons.tsx";
import { Link } from "./ui/text.tsx";
import { here, pathTo, useVisit } from "./visit.ts";

const sectionOf = (c: Visit) => here(c).split(/[/?]/)[0];
const holdsPage = (c: Visit, { sections }: Place) => sections.some(({ path }) => path === sectionOf(c));

const PlaceLink: FC<{ place: Place; waiting?: number }> = ({ place, waiting = 0 }) => {
  const c = useVisit();
  const { path } = place.sections[0];
  return (
    <a href={pathTo(c, path)} aria-current={holdsPage(c, place) ? "true" : undefined}>
      <Icon name={place.icon} />
      <span class="label">{place.label}</span>
      {path === "approvals" && waiting > 0 && <span class="count">{waiting}</span>}
    </a>
  );
};

/** A sidebar on a wide screen. On a phone the places are a bar at the bottom, and the rest one at the top. */
export const Navigation: FC<{ waiting: number }> = ({ waiting }) => {
  const { frame, ctx } = useVisit().var;
  return (
    <header class="frame">
      <Link to="today" class="brand">
        {ctx.settings.site.name}
      </Link>
      <form role="search" method="get" action={pathTo(useVisit(), "search")}>
        <Icon name="lens" />
        <input type="search" name="query" placeholder="Search" aria-label="Find anything" maxlength={200} />
      </form>
      <nav class="places" aria-label="Places">
        {frame.menu.places.map((place) => (
          <PlaceLink place={place} waiting={waiting} />
        ))}
      </nav>
      <nav class="behind" aria-label="Behind the places">
        <Link to="search" class="to-search">
          <Icon name="lens" />
          Search
        </Link>
        {frame.menu.behind.map((place) => (
          <PlaceLink place={place} />
        ))}
      </nav>
    </header>
  );
};

/** Leads between the sections of the present place. */
export const PlaceTabs: FC = () => {
  const c = useVisit();
  const { places, behind } = c.var.frame.menu;
  const place = [...places, ...behind].find((one) => holdsPage(c, one));
  if (!place) return null;
  return (
    <nav class="within" aria-label={`Pages of ${place.label}`}>
      {place.sections.map(({ path, label }) => (
        <a href={pathTo(c, path)} aria-current={path === sectionOf(c) ? "page" : undefined}>
          {label}
        </a>
      ))}
    </nav>
  );
};

/** Who is signed in, and their other sites. */
export const SignedIn: FC = () => {
  const { caller, ctx } = useVisit().var;
  const role = caller.memberships.find(({ owner }) => owner === ctx.owner)?.role;
  const others = caller.memberships.filter(({ owner }) => owner !== ctx.owner);
  return (
    <footer class="signed-in">
      <p>
        {caller.identity}, {role} of {ctx.owner}. Times in {ctx.settings.timeZone}.
      </p>
      {others.length > 0 && (
        <nav aria-label="Change owner">
          Change to
          {others.map(({ owner }) => (
            <a href={`/cockpit/${owner}/today`}>{owner}</a>
          ))}
        </nav>
      )}
    </footer>
  );
};
