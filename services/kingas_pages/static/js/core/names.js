// Players' names. Names are not unique, so those that could be taken for one another get a mark.

import { h, isolated } from "./dom.js";
import { t, WORDS } from "./language.js";
import { player } from "./session.js";

const MARK_LENGTH = 5;
// On a phone, a seat or the head of its column has room for about so many letters.
const LETTERS_SHOWN = 7;
// Each Latin letter, then the digits and the Cyrillic and Greek letters that pass for it in either case.
const TWINS = "aаα bвβь cсϲ dԁ eеε hнηһ i1lіӏιı jј kкκ mмμ nν o0оο pрρ sѕ tтτ wԝ xхχ yуυү zζ".split(" ");
const LATIN = new Map(TWINS.flatMap((twins) => [...twins].map((twin) => [twin, twins[0]])));

/** What is left of a name without its case, accents, spacing and choice of alphabet. @param {string} name */
function skeleton(name) {
  const bare = name
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}\p{P}\p{Z}\p{C}\p{Default_Ignorable_Code_Point}]/gu, "");
  return Array.from(bare, (letter) => LATIN.get(letter) ?? letter)
    .join("")
    .replaceAll("rn", "m");
}

/** What the pages themselves write where a name would stand. */
const RESERVED = new Set(
  [...WORDS["account.house"], ...WORDS["name.erased"], ...WORDS["seat.free"], ...WORDS["role.arbiter"]]
    .concat(WORDS.bot.flatMap((bot) => [..."ABCD"].map((letter) => bot.replace("{letter}", letter))))
    .map(skeleton),
);

/** Whether a name is written like another's with its mark, or like the visitor's own. @param {string} name */
function posesAsMarked(name) {
  const lastWord = skeleton(
    name
      .trim()
      .split(/[\s(]+/)
      .at(-1) ?? "",
  );
  return name.normalize("NFKC").includes("#") || WORDS.you.map(skeleton).includes(lastWord);
}

/** @type {WeakMap<Names, Map<string, string>>} */
const worked = new WeakMap();

/** The mark of each player who needs one among these: as much of the id as tells them apart. @param {Names} names */
function marksAmong(names) {
  /** @type {Map<string, string[]>} */
  const alike = new Map();
  // The four of a table have their names cut short. A longer list shows them whole.
  const shown = Object.keys(names).length <= 4 ? LETTERS_SHOWN : undefined;
  for (const [id, name] of Object.entries(names)) {
    const look = skeleton(name ?? "").slice(0, shown);
    alike.set(look, [...(alike.get(look) ?? []), id]);
  }
  /** @type {Map<string, string>} */
  const marks = new Map();
  for (const [look, ids] of alike) {
    let length = MARK_LENGTH;
    while (new Set(ids.map((id) => id.slice(0, length))).size < ids.length) length++;
    for (const id of ids) {
      const name = names[id] ?? "";
      if (ids.length > 1 || !look || RESERVED.has(skeleton(name)) || posesAsMarked(name))
        marks.set(id, id.slice(0, length));
    }
  }
  return marks;
}

/** The mark goes first, so that it stays when a long name is cut short. @param {string} id @param {Names} names */
function labelOf(id, names) {
  if (id === "house") return { label: t("account.house"), marked: false };
  const marks = worked.get(names) ?? marksAmong(names);
  worked.set(names, marks);
  const mark = id in names ? marks.get(id) : id.slice(0, MARK_LENGTH);
  const name = isolated(names[id] ?? t("name.erased"));
  return { label: mark ? `#${mark} ${name}` : name, marked: Boolean(mark) };
}

/** A name for a sentence. @param {string} id @param {Names} names everybody who is shown beside them */
export function accountName(id, names) {
  const { label, marked } = labelOf(id, names);
  return marked && id === player()?.id ? `${label} (${t("you")})` : label;
}

/** A name for a list or a table, where the visitor's own is always marked. @param {string} id @param {Names} names */
export function accountTag(id, names) {
  const you = id === player()?.id && [" ", h("small", { class: "you" }, t("you"))];
  return h("span", { class: "person" }, h("bdi", {}, labelOf(id, names).label), you);
}

/** All the names that some rows from the API carry. @param {{names: Names}[]} rows @returns {Names} */
export const namesIn = (rows) => Object.assign({}, ...rows.map(({ names }) => names));

/** @param {Seats} seats of one table or of many @returns {Names} */
export const namesAt = (seats) =>
  Object.fromEntries(seats.flatMap((seat) => (seat?.player ? [[seat.player, seat.name]] : [])));

/** @param {Seats} seats @param {number} place */
export function seatName(seats, place, names = namesAt(seats)) {
  const seat = seats[place];
  if (!seat) return t("seat.free");
  return seat.player ? accountName(seat.player, names) : t("bot", { letter: "ABCD"[place] });
}

/** @param {Seats} seats @param {number} place */
export function seatTag(seats, place, names = namesAt(seats)) {
  const id = seats[place]?.player;
  return id ? accountTag(id, names) : h("span", { class: "person" }, h("bdi", {}, seatName(seats, place)));
}
