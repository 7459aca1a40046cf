import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { HERO_WIDTHS, imageName } from "../../core/editorial/format/hero-sizes.ts";
import { drawCover } from "../../core/editorial/images/cover.ts";
import { lastMail, linkOf, openPage, paragraph, wordFile } from "../interviews/support.ts";
import { startMailDesk } from "../support/mail.ts";
import { dataFile } from "./data.ts";

const ADA = "ada@werkstatt.example";
const HOME = "https://werkstatt.example/";
const realPage = (file: string) => readFileSync(dataFile("webpages", `files/${file}`));

const ANSWERS = [
  "Wir haben klein angefangen, mit einem einzigen Tisch.",
  "Am meisten lernen wir aus dem, was *nicht* funktioniert.",
  "Das Archiv pflegen wir jeden Freitag gemeinsam.",
  "Als Nächstes öffnen wir die Werkstatt für Schulen.",
];
const PRIVATE = [ADA, "per Du", "Zitronenfalter", "044 555 01 23", "Kornblume"];

/** An uploaded file of the site as text. The search index is compressed. */
function readable(stored: Buffer) {
  const bytes = Buffer.from(JSON.parse(stored.toString()).base64 ?? "", "base64");
  return `${stored.toString()}\n${(bytes[0] === 0x1f && bytes[1] === 0x8b ? gunzipSync(bytes) : bytes).toString()}`;
}

test.skipIf(!existsSync(dataFile("webpages", "files")))(
  "from an import to thanks for a link, across restarts, with nothing private on the site",
  async () => {
    const desk = await startMailDesk({ publisher: true, settings: { language: "de-CH" } });
    const restart = async (footer = "") => {
      await desk.restart();
      const menu = `<a href="/team/">T</a><a href="/blog/">B</a>${footer}`;
      desk.outside.web.set(HOME, Buffer.concat([realPage("rete-mirabile.net.15jahre.html"), Buffer.from(menu)]));
      desk.outside.web.set(`${HOME}team/`, realPage("bibliothek2null.de.mai.html"));
      desk.outside.web.set(`${HOME}blog/`, realPage("achtundvierzig.hypotheses.org.822.html"));
    };
    /** The mailbox forgets at a restart, and a person does not. */
    const restartKeepingMail = async (footer?: string) => {
      const { all } = desk.mailbox;
      await restart(footer);
      desk.mailbox.all.push(...all);
    };
    const approve = async (kind: string) => desk.decide((await desk.open(kind))[0].id, "approve");

    const csv = `name,email,person,website,basis\nWerkstatt Beispiel,${ADA},Ada Beispiel,${HOME},consent\n`;
    writeFileSync(join(desk.dir, "contacts.csv"), csv);
    await desk.call("contact_import", { file: await desk.client(false).upload(join(desk.dir, "contacts.csv")) });
    await desk.reachOut();
    await restartKeepingMail();

    await desk.answer(ADA, "gerne, 4 Fragen, per Du");
    expect(lastMail(desk, ADA).text).toMatch(/^Hallo Ada\n[\s\S]*dir in Kürze 4 Fragen/);
    const [{ id }] = await desk.list("interview_list");
    const { notes, wishes } = await desk.call("interview_show", { id });
    expect(wishes).toMatchObject({ questions: 4, form: "informal", language: "de" });
    expect(new Set(notes.map(({ url }: any) => url))).toEqual(new Set([HOME, `${HOME}team/`, `${HOME}blog/`]));
    const research = (await desk.list("run_list", { task: "interview-researcher" }))[0];
    const transcript = JSON.stringify(await desk.call("run_show", { id: research.id, transcript: true }));
    expect(transcript).toContain("Werkstatt Beispiel");
    expect(transcript).not.toMatch(/Ada Beispiel|ada@|per Du/);

    await restartKeepingMail();
    await desk.advance({ hours: 2 });
    expect(lastMail(desk, ADA).text.match(/^\d\. .*\bdu\b.*\?$/gm)).toHaveLength(4);
    await desk.answer(ADA, `1. ${ANSWERS[0]}\n\n2. ${ANSWERS[1]}\n\nUnter uns: Zitronenfalter. Telefon 044 555 01 23`);
    expect((await desk.call("interview_show", { id })).stage).toBe("asked");
    await restartKeepingMail();
    const content = wordFile(
      [`3. ${ANSWERS[2]}`, `4. ${ANSWERS[3]}`, "Vertraulich: Kornblume."].map(paragraph).join(""),
    );
    await desk.answer(ADA, "Gerne, hier der Rest.", { attachments: [{ filename: "Antworten.docx", content }] });

    const page = await openPage(desk, linkOf(desk, ADA));
    for (const answer of ANSWERS) expect(page.html).toContain(answer);
    expect(await desk.list("article_list")).toEqual([]);
    const picture = new Blob([drawCover("a portrait")]);
    expect(await page.send({ choice: "confirm", portrait: picture, logo: picture })).toMatchObject({ status: 303 });
    await approve("image");
    await approve("article");
    await desk.advance({ minutes: 6 });
    await desk.advance({ minutes: 6 });
    const request = lastMail(desk, ADA).text;
    expect(request).toContain("ganz freiwillig");
    const [article, profile] = [/\/articles\/\S+/, /\/directory\/\S+/].map((path) => path.exec(request)![0]);
    expect(await (await desk.visit(article!)).text()).toContain(ANSWERS[1]);
    expect(await (await desk.visit(profile!)).text()).toContain(article);
    const [{ logo }] = await desk.open("logo");
    const logoPath = `/logos/main/${imageName(logo, HERO_WIDTHS.at(-1)!)}`;
    const logoStatus = async () => {
      const response = await fetch(desk.stack.url + logoPath);
      await response.arrayBuffer();
      return response.status;
    };
    expect(await logoStatus()).toBe(404);
    await approve("logo");
    expect(await logoStatus()).toBe(200);
    const shownLogo = /class="logo" src="([^"]+)"/.exec(await (await desk.visit(profile!)).text())![1]!;
    expect((await (await fetch(shownLogo)).blob()).type).toBe("image/webp");

    await restartKeepingMail(/<a href.*<\/a>/.exec(request)![0]);
    await desk.advance({ hours: 4, minutes: 10 });
    expect(await desk.list("backlink_list")).toMatchObject([{ url: HOME, kind: "badge", goneAt: null }]);
    expect(lastMail(desk, ADA).text).toContain("deinen Link zu uns gesehen");
    expect(desk.mailbox.to(ADA)).toHaveLength(6);

    const files = readdirSync(join(desk.dir, "pages"), { recursive: true, withFileTypes: true }).filter((one) =>
      one.isFile(),
    );
    const site = files.map(({ parentPath, name }) => readable(readFileSync(join(parentPath, name)))).join("\n");
    const status = await (await fetch(`${desk.stack.url}/api/agent-status`)).text();
    expect(site).toContain(ANSWERS[3]);
    expect(status).toMatch(/"interviews":\D*1\b/);
    expect(status).toMatch(/"backlinks":\D*1\b/);
    expect(PRIVATE.filter((secret) => (site + status).toLowerCase().includes(secret.toLowerCase()))).toEqual([]);

    await page.send({ choice: "withdraw" });
    await desk.advance();
    expect((await desk.visit(article!)).status).toBe(404);
    expect(await (await desk.visit(profile!)).text()).not.toMatch(new RegExp(`${article}|/logos/`));
    expect(await logoStatus()).toBe(404);
    expect(desk.logged).toEqual([]);
  },
  300_000,
);
