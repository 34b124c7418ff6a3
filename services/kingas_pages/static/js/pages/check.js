// Drop a record on any page, and it is checked here. The report says what was checked and what was not.

import { keptReceipt } from "../board/proofs.js";
import { Unreadable } from "../check/faults.js";
import { MOST_BYTES, readRecord } from "../check/read.js";
import { checkRecord } from "../check/record.js";
import { api } from "../core/api.js";
import { fill, h, isolated } from "../core/dom.js";
import { explain } from "../core/feedback.js";
import { moment } from "../core/format.js";
import { t, term } from "../core/language.js";
import { seatName } from "../core/names.js";
import { hint, sheet } from "../core/widgets.js";
import { checkLine } from "../desks/audit.js";
import { checkNames, sitters } from "./check-names.js";
import { takeDropped } from "./drops.js";

const MOST_LISTED = 5;

/** @typedef {import("../check/record.js").Verdict} Verdict */
/** @typedef {import("../check/read.js").RecordFile} RecordFile */

/** @param {string} check @param {Verdict} verdict @param {RecordFile} record */
function outcome(check, { passed, skipped, failure, deals }, { events, receipt }) {
  const name = term("audit", check);
  if (failure?.check === check) {
    const { seq, deal, turn, reason } = failure;
    const place = [
      t("check.event", { n: seq }),
      deal !== null && t("check.deal", { n: deal }),
      turn !== null && t("turn.n", { n: turn }),
    ];
    return checkLine(false, name, `${place.filter(Boolean).join(", ")}: ${term("unsound", reason)}`);
  }
  if (!passed.includes(check))
    return checkLine(null, name, t(skipped.includes(check) ? "check.unsupported" : "check.stopped"));
  const phrase = check === "shuffle" && events[0].data.shuffle === "arranged" ? "arranged" : check;
  return checkLine(
    true,
    name,
    term("held", phrase, {
      events: events.length,
      deals,
      time: check === "receipt" ? moment(receipt.at) : "",
    }),
  );
}

/** A shuffle is out of the server's hands only through the seats that gave entropy. @param {RecordFile} record */
function entropy(record) {
  const shuffled = record.events[0].data.shuffle !== "arranged";
  if (!shuffled || !record.events.some(({ type }) => type === "partija_started")) return null;
  const seats = sitters(record);
  const without = seats.flatMap((seat, n) => (seat?.entropy ? [] : [seatName(seats, n)]));
  const phrase = without.length === seats.length ? "none" : without.length ? "some" : "all";
  return checkLine(
    phrase === "all" || null,
    t("entropy"),
    term("entropy", phrase, { names: without.join(", ") }),
  );
}

/** Who has signed how much. A record in which nobody has is no worse than older ones. @param {Verdict} verdict @param {RecordFile} record */
function signatures(verdict, record) {
  if (verdict.failure?.check === "signatures" || verdict.skipped.includes("signatures"))
    return outcome("signatures", verdict, record);
  if (!verdict.signatures.some(({ signed }) => signed)) return null;
  const seats = sitters(record);
  const counts = verdict.signatures.flatMap(({ signed, unsigned }, n) =>
    seats[n] ? t("signatures.seat", { name: seatName(seats, n), signed, acts: signed + unsigned }) : [],
  );
  return checkLine(true, t("audit.signatures"), t("held.signatures", { counts: counts.join("; ") }));
}

/** A later release may add one, and so may whoever had the file. @param {RecordFile} record */
function unknownMembers({ others }) {
  const listed = others.slice(0, MOST_LISTED).map((name) => isolated(name.slice(0, 40)));
  if (others.length > MOST_LISTED) listed.push("…");
  return (
    others.length > 0 &&
    checkLine(null, t("check.added"), t("check.added.note", { names: listed.join(", ") }))
  );
}

/** @param {string} key */
async function isOurs(key) {
  const keys = await api(null)
    .allSigningKeys()
    .catch(() => []);
  return keys.some((each) => each.key === key);
}

/** @param {RecordFile} record @param {boolean} known whether this server lists the key @param {Api.Receipt | null} mine */
function provenance({ events, receipt: { key } }, known, mine) {
  const within = mine && mine.seq <= events.length;
  return [
    checkLine(known || null, t("signer"), [
      t(known ? "signer.known" : "signer.unknown"),
      " ",
      h("code", {}, key),
    ]),
    mine && checkLine(within || null, t("mine"), t(within ? "mine.matches" : "mine.later", { n: mine.seq })),
  ];
}

/** @param {File} file */
async function report(file) {
  const record = readRecord(new Uint8Array(await file.slice(0, MOST_BYTES + 1).arrayBuffer()));
  const { stream } = record.events[0];
  const id = typeof stream === "string" ? stream : "";
  const mine = keptReceipt(id);
  const verdict = await checkRecord(record, mine && mine.seq <= record.events.length ? [mine] : []);
  const signed = verdict.passed.includes("receipt");
  const ours = signed && (await isOurs(record.receipt.key));
  const names = verdict.failure ? null : await checkNames(sitters(record), ours);
  const fault = verdict.failure ? "check.unsound" : names?.ok === false && "check.misnamed";
  const headline = fault || (verdict.skipped.length ? "check.partly" : "check.sound");
  return [
    h("h2", { class: fault && "fault" }, t(headline)),
    hint(h("bdi", {}, file.name), " · ", t("partija.n", { id: isolated(id) })),
    h(
      "ul",
      { class: "checks" },
      ["chain", "receipt", "shuffle"].map((check) => outcome(check, verdict, record)),
      signatures(verdict, record),
      verdict.passed.includes("shuffle") && entropy(record),
      signed && provenance(record, ours, mine),
      names?.line,
      unknownMembers(record),
    ),
    h("h2", {}, t("check.rest")),
    h(
      "ul",
      { class: "checks" },
      ["moves", "outcomes"].map((check) => checkLine(null, term("audit", check), term("unmade", check))),
    ),
    h("p", {}, t("check.rules"), " ", h("code", {}, "kingas verify RECORD")),
  ];
}

/** @param {File} file @param {unknown} error */
function refusal(file, error) {
  const cause =
    error instanceof Unreadable
      ? term("unreadable", error.reason, { what: isolated(error.what) })
      : explain(error);
  return [h("h2", { class: "fault" }, t("check.unreadable")), hint(file.name), h("p", {}, cause)];
}

export function checkPage() {
  if (!crypto.subtle) return sheet(t("nav.check"), h("p", { class: "warning" }, t("check.insecure")));
  const result = h("div", { class: "report", role: "status" });
  let latest = takeDropped();

  /** @param {File | undefined} file */
  async function examine(file) {
    if (!file) return;
    latest = file;
    fill(result, "…");
    const drawn = await report(file).catch((error) => refusal(file, error));
    if (latest === file) fill(result, drawn);
  }

  const input = h("input", { type: "file", class: "unseen" });
  input.addEventListener("change", () => {
    examine(input.files?.[0]);
    // So that the same file, changed since, can be chosen again.
    input.value = "";
  });
  examine(latest);
  return sheet(
    t("nav.check"),
    h("p", {}, t("check.lead")),
    h(
      "label",
      { class: "drop" },
      t("check.drop"),
      " ",
      h("span", { class: "button" }, t("check.choose")),
      input,
    ),
    result,
  );
}
