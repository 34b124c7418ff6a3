// Leaving a table: going away, ending early, and the rematch.

export const LEAVING = {
  leaving: ["Leaving the table", "Pasitraukimas"],
  away: ["away", "pasitraukė"],
  voted: ["votes to end", "nori baigti"],
  "away.go": ["Step away", "Pasitraukti"],
  "away.by.clock": [
    "The server will lay your lowest legal card until you come back, and you pay or win by the result.",
    "Kol negrįšite, serveris dės žemiausią leistiną jūsų kortą, o atsiskaitysite pagal rezultatą.",
  ],
  "away.by.bot": ["A bot will play for you until you come back.", "Kol negrįšite, už jus žais botas."],
  "away.pauses": [
    "Everyone else is away, so play pauses. Once somebody is back, the others have ten minutes to return.",
    "Visi kiti jau pasitraukė, todėl bus pertrauka. Kam nors grįžus, kiti turės dešimt minučių sugrįžti.",
  ],
  "away.break": [
    "Play pauses only once everyone has stepped away.",
    "Pertrauka prasideda tik tada, kai pasitraukia visi.",
  ],
  "away.voids": [
    "You have not moved yet. If your turn comes while you are away, the partija is void.",
    "Jūs dar nėjote. Jei jūsų eilė ateis jums pasitraukus, partija bus anuliuota.",
  ],
  "pause.yours": ["Somebody is back. Play goes on in {time}.", "Kažkas grįžo. Partija tęsis po {time}."],
  "pause.waiting": ["Waiting for the others, for {time} more.", "Laukiama kitų, dar {time}."],
  "pause.others": [
    "Not back yet: {names}. Nothing moves meanwhile.",
    "Dar negrįžo: {names}. Kol kas niekas neina.",
  ],
  "pause.call": ["The break is ending", "Pertrauka baigiasi"],
  "abandoned.first_move": ["{name} did not make a first move.", "{name} neatliko pirmojo ėjimo."],
  "abandoned.restore": [
    "The server was restored from a backup, and the cards to come may have been seen.",
    "Serveris atkurtas iš atsarginės kopijos, todėl būsimos kortos galėjo būti matytos.",
  ],
  "away.ends": [
    "Everyone else has voted to end, so the partija will end now.",
    "Visi kiti balsavo baigti, todėl partija iškart baigsis.",
  ],
  "away.rated": [
    "Whoever is away at the end is rated last.",
    "Iki pabaigos negrįžus, reitingui įskaitoma paskutinė vieta.",
  ],
  "away.you": ["You are away.", "Jūs pasitraukėte."],
  "away.back": ["I am back", "Grįžtu"],
  "away.everyone": ["Everyone is away, so play waits.", "Visi pasitraukė, partija laukia."],
  "away.waiting": ["{name} is not answering.", "{name} neatsako."],
  "away.mark": ["Play on", "Nebelaukti"],
  "away.mark.of": ["Play on without {name}", "Nebelaukti: {name}"],
  "away.others": ["Away, and played by the server: {names}.", "Pasitraukė (eina serveris): {names}."],
  "away.at.end": ["Away at the end: {names}.", "Pabaigoje prie stalo nebuvo: {names}."],
  "away.moved": ["{by}, for a seat that was away", "{by}, už pasitraukusį žaidėją"],

  "vote.cast": ["Vote to end", "Siūlyti baigti"],
  "vote.withdraw": ["Take back my vote", "Atšaukti savo balsą"],
  "vote.end": ["End the partija", "Baigti partiją"],
  "vote.title": ["End the partija here?", "Baigiame partiją?"],
  "vote.for": ["For: {names}.", "Už: {names}."],
  "vote.awaited": ["Still to vote: {names}.", "Dar nebalsavo: {names}."],
  "vote.terms": [
    "It is settled on the deals scored so far. This deal counts for nothing, and votes lapse when it is over.",
    "Atsiskaitoma už baigtus žaidimus. Šis žaidimas neįskaitomas, o jam pasibaigus balsai nebegalioja.",
  ],
  "vote.last": [
    "The partija ends now, and is settled on the deals scored so far. This deal counts for nothing.",
    "Partija iškart baigsis, bus atsiskaityta už baigtus žaidimus. Šis žaidimas neįskaitomas.",
  ],
  "vote.lapsed": [
    "The vote to end has lapsed with the deal.",
    "Žaidimui pasibaigus, balsai už partijos pabaigą nebegalioja.",
  ],
  "vote.dropped": ["Nobody votes to end any more.", "Baigti partijos niekas nebesiūlo."],
  "ended.vote": ["The players voted to end the partija.", "Žaidėjai nubalsavo partiją baigti."],
  "ended.idle": [
    "The partija ended after 14 days without a move.",
    "Partija baigėsi, nes 14 dienų niekas nėjo.",
  ],
  "ended.admin": ["An admin ended the partija.", "Partiją baigė administratorius."],
  "ended.in": ["Deal {n} counts for nothing.", "{n}-asis žaidimas neįskaitomas."],
  "ended.unscored": ["The partija ended with no result", "Partija baigėsi be rezultato"],
  "ended.nothing": [
    "No deal was scored, so there is no money and no rating.",
    "Nebaigtas nė vienas žaidimas, todėl nėra nei atsiskaitymo, nei reitingo.",
  ],
  "dispute.ending": ["Dispute the ending", "Ginčyti pabaigą"],

  missed: ["Moves made for you", "Už jus atlikti ėjimai"],
  "missed.note": ["Each opens the replay in a new tab.", "Kiekvienas atveria peržiūrą naujoje kortelėje."],
  "missed.seen": ["Got it", "Supratau"],

  rematch: ["Rematch", "Revanšas"],
  "rematch.join": ["Join the rematch", "Žaisti revanšą"],
  "rematch.offered": [
    "A rematch is on offer: the same people, on the same terms.",
    "Siūlomas revanšas: tie patys žaidėjai, tos pačios sąlygos.",
  ],
  "rematch.kept": ["Kept for {name}", "Laukiama: {name}"],
  "rematch.go": ["Go to the rematch", "Prie revanšo stalo"],
  "rematch.waiting": [
    "This is a rematch. It starts when everyone from the last partija has joined.",
    "Tai revanšas. Jis prasidės, kai prisijungs visi ankstesnės partijos žaidėjai.",
  ],
};
