import { Column, Name, Param, Placeholder, type Query, SQL, StringChunk, Table } from "drizzle-orm";
import { SQLiteAsyncDialect } from "drizzle-orm/sqlite-core";

/**
 * Drizzle's dialect, with a quicker way from a query's pieces to its text. Drizzle's own copies its settings and searches
 * a chain of classes for each piece, which took more of the Worker's CPU than anything else. Rare pieces still go that way.
 */
class Dialect extends SQLiteAsyncDialect {
  /** The text of each table and column. */
  readonly #names = new WeakMap<Column | Table, string>();

  override sqlToQuery(query: SQL): Query {
    const params: unknown[] = [];
    return { sql: this.#textOf(query, params), params };
  }

  #textOf(piece: unknown, params: unknown[]): string {
    if (piece instanceof StringChunk) return piece.value.join("");
    if (piece instanceof SQL && !Reflect.get(piece, "shouldInlineParams")) {
      let text = "";
      for (const part of piece.queryChunks) text += this.#textOf(part, params);
      return text;
    }
    if (piece instanceof Column || piece instanceof Table) return this.#nameOf(piece);
    if (piece instanceof Name) return this.escapeName(piece.value);
    if (Array.isArray(piece)) return `(${piece.map((part) => this.#textOf(part, params)).join(", ")})`;
    if (piece === undefined) return "";
    if (piece instanceof Param && !(piece.value instanceof Placeholder)) {
      const value = piece.value === null ? null : piece.encoder.mapToDriverValue(piece.value);
      if (value instanceof SQL) return this.#textOf(value, params);
      params.push(value);
      return "?";
    }
    if (piece instanceof Object) return this.#byDrizzle(piece, params);
    params.push(piece);
    return "?";
  }

  #nameOf(piece: Column | Table): string {
    let name = this.#names.get(piece);
    if (name === undefined) this.#names.set(piece, (name = this.#byDrizzle(piece, [])));
    return name;
  }

  #byDrizzle(piece: object, params: unknown[]): string {
    const query = super.sqlToQuery(new SQL([piece as SQL]));
    params.push(...query.params);
    return query.sql;
  }
}

export const dialect: SQLiteAsyncDialect = new Dialect({ casing: "snake_case" });
