/** What is wrong with one field of an input, by its path, such as `changes.0.body`. */
export interface Fault {
  field: string;
  message: string;
}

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

  /** The same refusal, as the fault of one field of the input. A form shows it there. */
  at(field: string): Refusal {
    return new Refusal(this.code, this.message, { faults: [{ field, message: this.message }] });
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
