import { isDeepStrictEqual } from "node:util";
import { type Document, isCollection, isMap, isNode, isSeq, type Node, parseDocument, visit } from "yaml";

/** A value at a path. Null removes it. */
export type YamlChange = [path: string[], value: unknown];
type Path = (string | number)[];

function nodesIn(parts: unknown[]): Node[] {
  const nodes: Node[] = [];
  for (const part of parts) if (isNode(part)) visit(part, { Node: (_, node) => void nodes.push(node) });
  return nodes;
}

const commentsIn = (parts: unknown[]) => nodesIn(parts).flatMap((node) => [node.commentBefore, node.comment]);

const joined = (comments: (string | null | undefined)[]) => comments.filter(Boolean).join("\n") || undefined;

/** Removes a value, and the sections that it leaves empty. Their comments go to what follows. */
function remove(document: Document, path: Path): void {
  const parent = document.getIn(path.slice(0, -1), true);
  if (!isCollection(parent) || !document.hasIn(path)) return;
  if (isMap(parent) && parent.items.length === 1 && path.length > 1 && typeof path.at(-2) === "string")
    return remove(document, path.slice(0, -1));
  const items: unknown[][] = isMap(parent)
    ? parent.items.map(({ key, value }) => [key, value])
    : parent.items.map((item) => [item]);
  const index = isMap(parent) ? items.findIndex(([key]) => String(key) === path.at(-1)) : Number(path.at(-1));
  const comments = commentsIn(items[index] ?? []);
  const next = items[index + 1]?.[0];
  if (isNode(next)) next.commentBefore = joined([...comments, next.commentBefore]);
  else parent.comment = joined([...comments, parent.comment]);
  parent.items.splice(index, 1);
}

/** Changes no more nodes than it must, since each may carry a comment. */
function set(document: Document, path: Path, value: unknown): void {
  const node = document.getIn(path, true);
  if (isNode(node) && isDeepStrictEqual(node.toJS(document), value)) return;
  const isObject = typeof value === "object" && value !== null;
  const parts: [string | number, unknown][] = Array.isArray(value)
    ? [...value.entries()]
    : isObject
      ? Object.entries(value)
      : [];
  if (parts.length > 0 && (Array.isArray(value) ? isSeq(node) : isMap(node))) {
    const before: object = (node as Node).toJS(document);
    const keys = Array.isArray(before) ? [...before.keys()].reverse() : Object.keys(before);
    for (const [key, part] of parts) set(document, [...path, key], part);
    for (const key of keys) if (!Object.hasOwn(value as object, key)) remove(document, [...path, key]);
    return;
  }
  const fresh = Object.assign(document.createNode(value), { commentBefore: joined(commentsIn([node])) });
  // A plain value goes into the node that is there, which keeps its quotes.
  document.setIn(path, isObject || isCollection(node) ? fresh : value);
}

/** Whether a path leads through plain sections, to a value that no other shares by an anchor. */
export function isEditable(text: string, path: string[]): boolean {
  const document = parseDocument(text);
  const above = path.map((_, n) => document.getIn(path.slice(0, n), true));
  const plain = above.every((node) => !node || (isMap(node) && !node.anchor));
  return (
    document.errors.length === 0 &&
    plain &&
    !nodesIn([document.getIn(path, true)]).some((node) => "anchor" in node && node.anchor)
  );
}

/** YAML with these changes, and all its comments. Each path has to be `isEditable`. */
export function withYamlChanges(text: string, changes: YamlChange[]): string {
  const document = parseDocument(text);
  for (const [path, value] of changes.filter(([, value]) => value !== null)) set(document, path, value);
  for (const [path] of changes.filter(([, value]) => value === null)) remove(document, path);
  // The library pads all brackets or none, and a file may have both `[a]` and `{ a: 1 }`.
  const [padded = [], tight = []] = [true, false].map((flowCollectionPadding) =>
    document.toString({ lineWidth: 0, flowCollectionPadding }).split("\n"),
  );
  const written = new Set(text.split("\n"));
  return padded.map((line, n) => (!written.has(line) && !line.includes("{") ? tight[n] : line)).join("\n");
}
