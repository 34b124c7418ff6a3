// Every member's device watches the books. One quiet line says that all is well, and a warning that it is not.

import { withVouched } from "../check/tree.js";
import { api } from "../core/api.js";
import { byId, fill, h } from "../core/dom.js";
import { confirmed, download, openDialog } from "../core/feedback.js";
import { t } from "../core/language.js";
import { reload } from "../core/navigation.js";
import { player } from "../core/session.js";
import { kept } from "../core/storage.js";
import { actions, button } from "../core/widgets.js";
import { lookAt } from "./book.js";

/** By club, with "" for the server's own book. @typedef {Record<string, import("./book.js").Seen & {name: string | null}>} Books */

const AGAIN_MS = 60_000;

/** @type {{player: string, at: number, isWell: Promise<boolean>} | null} */
let last = null;

/** @param {Caller} me @returns {Books} */
const booksOf = (me) => kept.get(`books.${me.id}`) ?? {};

/** @param {string} id @param {string | null} name */
const bookName = (id, name) => (id ? (name ?? t("club")) : t("watch.own"));

/** @param {Caller} me */
async function look(me) {
  const source = api(me, { quietly: true });
  const [clubs, listed] = await Promise.all([source.allClubs({ former: true }), source.allSigningKeys()]);
  const keys = listed.map(({ key }) => key);
  // A device trusts the keys that it first meets, and then only those that they vouch for.
  const trusted = await withVouched(kept.get("signing-keys") ?? keys, listed);
  kept.set("signing-keys", trusted);
  const names = Object.fromEntries(clubs.map(({ id, name }) => [id, name]));
  const before = booksOf(me);
  const withEntries = Object.keys(before).filter((id) => before[id].proved);
  for (const id of new Set(["", ...Object.keys(names), ...withEntries])) {
    const { name = null, ...seen } = before[id] ?? { proved: 0 };
    const keep = (/** @type {import("./book.js").Seen} */ now) =>
      kept.set(`books.${me.id}`, { ...booksOf(me), [id]: { ...now, name: names[id] ?? name } });
    // What was seen after signing out would be of no use, and the token may be dead.
    if (!before[id]?.trouble && player()?.token === me.token)
      await lookAt(source, me.id, id || null, { trusted, listed: keys }, seen, keep);
  }
}

/** @param {Caller} me @param {string} id @param {string | null} name @param {import("./book.js").Trouble} trouble */
function warning(me, id, name, trouble) {
  const save = () =>
    download("kingas-heads.json", JSON.stringify({ format: "kingas-heads/1", ...trouble }, null, 2));
  async function putAside() {
    if (!(await confirmed(t("watch.aside"), t("watch.aside.warning"), t("watch.aside")))) return;
    const { [id]: _, ...others } = booksOf(me);
    // A new key is one for all the books, and no reason to forget them.
    const books = Object.entries(trouble.found === "key" ? booksOf(me) : others);
    if (trouble.found === "key") {
      for (const [, book] of books) if (book.trouble?.found === "key") book.trouble = undefined;
      kept.set("signing-keys", [...(kept.get("signing-keys") ?? []), trouble.later.key]);
    }
    kept.set(`books.${me.id}`, Object.fromEntries(books));
    last = null;
    reload();
  }
  return h(
    "section",
    { class: "paper" },
    h("h2", {}, t("watch.title"), " ", h("bdi", {}, bookName(id, name))),
    h("p", { class: "warning" }, t(`watch.${trouble.found}`)),
    h("p", {}, t("watch.advice")),
    actions(button(t("watch.save"), save, { class: "primary" }), button(t("watch.aside"), putAside)),
  );
}

/** @param {boolean} afresh the page shows a balance @param {AbortSignal} signal */
export async function watchBooks(afresh, signal) {
  const me = player();
  if (!me) return;
  if (afresh || last?.player !== me.id || Date.now() - last.at > AGAIN_MS) {
    // Two looks at once, as from two tabs, could overwrite each other's findings.
    const looking = isSecureContext
      ? navigator.locks.request("kingas.books", () => look(me))
      : Promise.reject();
    last = {
      player: me.id,
      at: Date.now(),
      isWell: looking.then(
        () => true,
        () => false,
      ),
    };
  }
  const wasChecked = await last.isWell;
  if (signal.aborted) return;
  const books = Object.entries(booksOf(me));
  const newKey = books.findLast(([, { trouble }]) => trouble?.found === "key")?.[0];
  const warnings = books.flatMap(([id, { name, trouble }]) =>
    trouble && (trouble.found !== "key" || id === newKey) ? [warning(me, id, name, trouble)] : [],
  );
  fill(byId("books-trouble"), warnings);
  const own = books.flatMap(([id, { name, head, proved }]) =>
    head && (id || proved) ? [{ id, name, head }] : [],
  );
  if (warnings.length || !own.length) return;
  const offer = () =>
    openDialog(t("watch.heads"), () => [
      h("p", {}, t("watch.heads.about")),
      actions(
        own.map(({ id, name, head }) =>
          button(bookName(id, name), () => download(`kingas-head-${head.size}.txt`, head.note)),
        ),
      ),
    ]);
  fill(byId("books"), button(t(wasChecked ? "watch.well" : "watch.unchecked"), offer));
}
