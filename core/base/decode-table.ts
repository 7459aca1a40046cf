import { Readable } from "node:stream";
import { DecodeStream } from "encoding-sniffer";

/** Gives a file's bytes from the start, each time that it is called. */
export type Reopen = () => AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

async function isUtf8(open: Reopen): Promise<boolean> {
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: false });
  const decodes = (bytes?: Uint8Array) => {
    try {
      decoder.decode(bytes, { stream: bytes !== undefined });
      return true;
    } catch {
      return false;
    }
  };
  for await (const bytes of open()) if (!decodes(bytes)) return false;
  return decodes();
}

/** A CSV file's text, piece by piece. A byte-order mark decides. Excel's plain "CSV" has none, and is in Windows-1252. */
export async function* decodeTable(open: Reopen): AsyncGenerator<string> {
  const decoder = new DecodeStream({ defaultEncoding: (await isUtf8(open)) ? "utf-8" : "windows-1252" });
  yield* Readable.from(open())
    .on("error", (error) => decoder.destroy(error))
    .pipe(decoder);
}
