export function slugOf(name: string): string {
  const plain = name.toLowerCase().replaceAll("ß", "ss").normalize("NFKD").replace(/\p{M}/gu, "");
  return (plain.slice(0, 60).match(/[a-z0-9]+/g) ?? []).join("-");
}
