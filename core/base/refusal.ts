/** An expected "no": a stable code for programs and a message that names cause and cure. */
export class Refusal {
  readonly code: string;
  readonly message: string;
  readonly details: unknown;

  constructor(code: string, message: string, details?: unknown) {
    this.code = code;
    this.message = message;
    this.details = details;
  }
}

export function refusal(code: string, message: string, details?: unknown): Refusal {
  return new Refusal(code, message, details);
}

export function refused(value: unknown): value is Refusal {
  return value instanceof Refusal;
}

/** The message of whatever was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
