import { openSync, readSync, writeFileSync } from "node:fs";

/** Puts a text on disk, and gives the function that reads it back. */
export type Spool = (text: string) => () => string;

/** One file for all that a build needs again later and cannot hold in memory. */
export function openSpool(file: string): Spool {
  const fd = openSync(file, "a+");
  let end = 0;
  return (text) => {
    const [position, length] = [end, Buffer.byteLength(text)];
    writeFileSync(fd, text);
    end += length;
    return () => {
      const bytes = Buffer.allocUnsafe(length);
      readSync(fd, bytes, { position });
      return bytes.toString();
    };
  };
}
