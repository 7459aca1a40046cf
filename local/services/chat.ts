import { type MatrixStandIn, matrixStandIn } from "../stand-ins/matrix.ts";
import type { Services, ServicesOptions } from "./services.ts";

const HOMESERVER = "matrix.nightdesk.example";
const TOKEN = "local-matrix-token";

export type ChatServices = Services & { matrix: MatrixStandIn };

export function startChatServices({ now }: ServicesOptions): ChatServices {
  const matrix = matrixStandIn({ user: "@desk:nightdesk.example", token: TOKEN, now });
  return {
    matrix,
    hosts: { [HOMESERVER]: matrix },
    config: { MATRIX_HOMESERVER: `https://${HOMESERVER}`, MATRIX_TOKEN: TOKEN },
    close: async () => matrix.endWaits(),
  };
}
