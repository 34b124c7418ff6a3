// The methods that bind money, as a client with a key has them: each finds what is to be agreed to, and signs it.

import { Problem } from "./problem.js";

/** @typedef {import("./client.js").SheetView} Sheet @typedef {{scores?: number[][] | null, totals?: number[] | null}} Figures */

/** @param {Figures} figures */
const rowsOf = ({ scores, totals }) => scores ?? [totals];

/**
 * @param {import("./client.js").Methods} plain @param {import("./signer.js").Signer} signer @param {boolean} hasKey
 * @returns {import("./client.js").Acts}
 */
export function acts(plain, signer, hasKey) {
  /** @param {Sheet | null} sheet @param {unknown} rows @param {string | null} [player] */
  const signSheet = async (sheet, rows, player) =>
    sheet?.stake
      ? signer.act(sheet, (self) => {
          const { players, stake } = sheet;
          return { type: "confirm_sheet", player: player ?? self, players, rows, stake };
        })
      : undefined;

  /** @type {import("./client.js").Acts["takeSeat"]} */
  async function takeSeat(id, { shown, ...body } = {}) {
    if (!hasKey || shown?.stake === null) return plain.takeSeat(id, body);
    const view = await plain.getView(id, { invite: body.invite });
    const { rules, stake, clock, dispute_window_s, shuffle } = shown ?? view;
    const [entropy, terms] = [body.entropy ?? "", { rules, stake, clock, dispute_window_s, shuffle }];
    const signed =
      stake && (await signer.act(view, (player) => ({ type: "take_seat", player, entropy, terms })));
    return plain.takeSeat(id, { signed, ...body });
  }

  return {
    takeSeat,
    async joinRematch(id, body) {
      const shown = await plain.joinRematch(id, body);
      return shown.you === null ? takeSeat(shown.id, { ...body, shown }) : shown;
    },
    async makeMove(id, body) {
      const view = hasKey ? { ...(await plain.getView(id)), turn: body.turn } : {};
      return plain.makeMove(id, { signed: await signer.move(view, body.move), ...body });
    },
    async askToEnd(id, body) {
      const view = hasKey ? await plain.getView(id) : null;
      const signed = view?.stake
        ? await signer.act(view, () => ({ type: "vote", seat: view.you }))
        : undefined;
      return plain.askToEnd(id, { signed, ...body });
    },
    async enterSheet(club, body, options) {
      const device = await signer.bound();
      const sheet = await plain.enterSheet(club, body, options);
      if (!device || !sheet.awaited.includes(device.id)) return sheet;
      const confirmation = { version: sheet.version, signed: await signSheet(sheet, rowsOf(body)) };
      return plain.confirmSheet(sheet.id, confirmation).catch((error) => {
        // The request was a repeat, and the sheet has changed since it was entered.
        if (error instanceof Problem && error.status === 409) return sheet;
        throw error;
      });
    },
    async confirmSheet(id, { shown, ...body } = {}, options = {}) {
      const sheet = hasKey ? (shown ?? (await plain.getSheet(id))) : null;
      const rows = sheet && (sheet.proposal ? sheet.proposal.after : rowsOf(sheet));
      return plain.confirmSheet(id, { signed: await signSheet(sheet, rows, body.player), ...body }, options);
    },
    async correctSheet(id, body, options) {
      const signed = await signSheet(hasKey ? await plain.getSheet(id) : null, rowsOf(body));
      return plain.correctSheet(id, { signed, ...body }, options);
    },
    async voidSheet(id, body, options) {
      const signed = await signSheet(hasKey ? await plain.getSheet(id) : null, null);
      return plain.voidSheet(id, { signed, ...body }, options);
    },
    async confirmPayment(id, { shown, ...body } = {}) {
      if (!hasKey) return plain.confirmPayment(id, body);
      const { hash, from, to, amount, currency } = shown ?? (await plain.getPayment(id));
      const act = { type: "confirm_payment", from, to, amount, currency };
      return plain.confirmPayment(id, { signed: await signer.act({ id, hash }, () => act), ...body });
    },
  };
}
