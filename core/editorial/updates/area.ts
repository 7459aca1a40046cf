import type { Area } from "../../base/parts.ts";
import { withSuggestions } from "../../suggestions/area.ts";
import { articleDates } from "./dates.ts";
import { linkOffer, linkOffers, withdrawOffer } from "./link-offers.ts";
import { beginUpdate, listUpdates, rereadSource } from "./operations.ts";
import { forgetLostPages, pageWatch } from "./page-watch.ts";
import { paperWatch } from "./paper-watch.ts";
import { suggestedUpdate } from "./suggestion.ts";

export const updatesArea: Area = withSuggestions([suggestedUpdate], {
  operations: [listUpdates, beginUpdate, rereadSource],
  routines: [paperWatch],
  tasks: [pageWatch, linkOffers],
  pageDates: [articleDates],
  approvalKinds: [linkOffer],
  takedownListeners: [forgetLostPages, withdrawOffer],
});
