// The third check: the lot and the cards came from the seeds that the server was bound to.

import { canonical, fromHex, hashOf, isHex, sha256, utf8 } from "./bytes.js";
import { demand } from "./faults.js";

const SEATS = [0, 1, 2, 3];
const NEW_PACK = [..."CDHS"].flatMap((suit) => [..."789TJQKA"].map((rank) => rank + suit));

/** The `below(m)` of one seed. @param {string} seed @param {string} id @param {number} n @param {unknown[]} entropy */
export async function dice(seed, id, n, entropy) {
  const key = await crypto.subtle.importKey("raw", fromHex(seed), { name: "HMAC", hash: "SHA-256" }, false, [
    "sign",
  ]);
  /** @type {number[]} */
  const bytes = [];
  let block = 0;
  return async (/** @type {number} */ m) => {
    for (;;) {
      if (!bytes.length) {
        const message = utf8(canonical(["kingas-shuffle/1", id, n, entropy, block++]));
        bytes.push(...new Uint8Array(await crypto.subtle.sign("HMAC", key, message)));
      }
      const [byte] = bytes.splice(0, 1);
      if (byte < 256 - (256 % m)) return byte % m;
    }
  };
}

/** @param {(m: number) => Promise<number>} below */
export async function shuffled(below) {
  const pack = [...NEW_PACK];
  for (let i = 31; i >= 1; i--) {
    const j = await below(i + 1);
    [pack[i], pack[j]] = [pack[j], pack[i]];
  }
  return pack;
}

/** Each seat's eight cards, in the order dealt. @param {string[]} pack @param {number} dealer */
function dealt(pack, dealer) {
  return SEATS.map((seat) => {
    const p = (seat - dealer + 3) % 4;
    return [
      ...pack.slice(3 * p, 3 * p + 3),
      ...pack.slice(12 + 3 * p, 15 + 3 * p),
      ...pack.slice(24 + 2 * p, 26 + 2 * p),
    ];
  });
}

/** @param {unknown} a @param {unknown} b */
const same = (a, b) => canonical(a) === canonical(b);

/** @param {Api.Envelope[]} dealings a deal's `cards_dealt` @param {string[][]} hands */
function checkHands(dealings, hands) {
  for (const { seq, data, secret } of dealings) {
    const given = hands.map((hand, seat) =>
      hand.splice(0, Number.isInteger(data.counts?.[seat]) ? data.counts[seat] : 0),
    );
    demand(!secret || same(secret.hands, given), "hands", seq);
  }
}

/** @param {Api.Envelope[]} events @returns {Promise<number>} how many deals were open to check */
export async function checkShuffle(events) {
  const [{ type, stream: id, data: terms, secret }] = events;
  const { commitments } = terms;
  demand(type === "partija_opened" && Array.isArray(commitments) && commitments.length === 13, "id", 1);
  demand(id === (await hashOf(commitments)).slice(0, 32), "id", 1);
  const arranged = terms.shuffle === "arranged";
  const entropy = ["", "", "", ""];
  /** @type {number | null} */
  let firstDealer = null;
  /** @type {{cut: number, dealings: Api.Envelope[]}} */
  let deal = { cut: 0, dealings: [] };
  let checked = 0;

  /** @param {number} n @param {number} seq @param {unknown} seed @param {unknown} given what an arranged partija committed to */
  async function checkSeed(n, seq, seed, given) {
    demand(isHex(seed, 64), "seed", seq);
    demand(
      commitments[n] === (await (arranged ? hashOf([seed, given]) : sha256(fromHex(seed)))),
      "seed",
      seq,
    );
    return dice(seed, id, n, entropy);
  }

  // No reader is ever given this secret, but one that is there is checked.
  for (let n = 0; secret && n < commitments.length; n++) {
    const item = (/** @type {unknown} */ list, /** @type {number} */ at) => Array.isArray(list) && list[at];
    await checkSeed(
      n,
      1,
      item(secret.seeds, n),
      n ? item(secret.packs, n - 1) : (secret.first_dealer ?? null),
    );
  }

  for (const event of events) {
    const { type, data, seq } = event;
    if (type === "seat_taken" && firstDealer === null && SEATS.includes(data.seat))
      entropy[data.seat] = data.entropy;
    if (type === "deal_started") deal = { cut: 0, dealings: [] };
    if (type === "pack_cut" && Number.isInteger(data.at)) deal.cut = data.at;
    if (type === "cards_dealt") deal.dealings.push(event);
    if (type === "partija_started") {
      const below = await checkSeed(0, seq, data.seed, data.first_dealer);
      demand(
        arranged ? SEATS.includes(data.first_dealer) : data.first_dealer === (await below(4)),
        "lot",
        seq,
      );
      firstDealer = data.first_dealer;
    }
    if (
      type === "deal_scored" ||
      type === "partija_ended" ||
      (type === "partija_voided" && data.seed !== null)
    ) {
      demand(firstDealer !== null && Number.isInteger(data.deal) && data.deal >= 1, "seed", seq);
      for (const dealing of deal.dealings) demand(arranged || deal.cut, "uncut", dealing.seq);
      const below = await checkSeed(data.deal, seq, data.seed, data.pack);
      const pack = arranged ? data.pack : await shuffled(below);
      demand(Array.isArray(pack) && same([...pack].sort(), [...NEW_PACK].sort()), "pack", seq);
      demand(arranged || same(data.pack, [...pack.slice(deal.cut), ...pack.slice(0, deal.cut)]), "pack", seq);
      checkHands(deal.dealings, dealt(data.pack, (firstDealer + data.deal - 1) % 4));
      checked++;
    }
  }
  return checked;
}
