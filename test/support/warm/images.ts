import { hash } from "node:crypto";

/** By the hash of the picture, and what was asked of it. */
const made = new Map<string, { bytes: ArrayBuffer; headers: [string, string][] }>();

/** The Images binding, which scales each picture only once. Desk after desk is given the same few. */
export function remembering(images: ImagesBinding) {
  const transformer = (stream: ReadableStream, transforms: ImageTransform[]) => ({
    transform: (next: ImageTransform) => transformer(stream, [...transforms, next]),
    async output(options: ImageOutputOptions) {
      const picture = await new Response(stream).bytes();
      const key = JSON.stringify([hash("sha1", picture), transforms, options]);
      if (!made.has(key)) {
        const input = images.input(new Blob([picture]).stream());
        const response = (await transforms.reduce((all, one) => all.transform(one), input).output(options)).response();
        made.set(key, { bytes: await response.arrayBuffer(), headers: [...response.headers] });
      }
      const { bytes, headers } = made.get(key);
      return { response: () => new Response(bytes.slice(0), { headers }) };
    },
  });
  return { input: (stream: ReadableStream) => transformer(stream, []), info: images.info.bind(images) };
}
