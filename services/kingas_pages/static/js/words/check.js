// Checking a record file.

export const CHECK = {
  "check.lead": [
    "A record holds a whole partija. This page checks its chain, signature and shuffle in your browser; the file is sent nowhere.",
    "Protokole surašyta visa partija. Šis puslapis jūsų naršyklėje patikrina jo grandinę, parašą ir maišymą; failas niekur nesiunčiamas.",
  ],
  "check.drop": ["Drop a record file here", "Nutempkite protokolo failą čia"],
  "check.choose": ["or choose one", "arba pasirinkite jį"],
  "check.insecure": [
    "Browsers offer their cryptography only over HTTPS or on localhost, so nothing can be checked here. Use kingas verify.",
    "Kriptografiją naršyklės leidžia tik per HTTPS arba localhost, todėl čia nieko patikrinti negalima. Naudokite kingas verify.",
  ],
  "check.sound": ["The chain, signature and shuffle hold", "Grandinė, parašas ir maišymas tvarkingi"],
  "check.partly": ["Only some checks could be made", "Pavyko atlikti tik dalį patikrų"],
  "check.unsound": ["This record is not sound", "Šis protokolas netvarkingas"],
  "check.misnamed": [
    "The events hold, but the names are not this server’s",
    "Įvykiai tvarkingi, bet vardai ne tokie kaip šiame serveryje",
  ],
  "check.unreadable": [
    "This file cannot be read as a record",
    "Šio failo nepavyko perskaityti kaip protokolo",
  ],
  "check.passed": ["passed", "tvarkinga"],
  "check.failed": ["failed", "klaida"],
  "check.unmade": ["not checked", "netikrinta"],
  "check.stopped": [
    "Not checked, since an earlier check failed.",
    "Netikrinta, nes nepavyko ankstesnė patikra.",
  ],
  "check.unsupported": [
    "Not checked: this browser is too old for it.",
    "Netikrinta: ši naršyklė tam per sena.",
  ],
  "check.event": ["Event {n}", "{n} įvykis"],
  "check.deal": ["deal {n}", "{n} žaidimas"],
  "check.rest": ["Not checked here", "Čia netikrinama"],
  "check.rules": [
    "These need the rules of the game, which the pages do not hold. To check them too, run:",
    "Tam reikia žaidimo taisyklių, o jų šie puslapiai netaiko. Norėdami patikrinti ir tai, paleiskite:",
  ],

  "audit.chain": ["Chain", "Grandinė"],
  "audit.receipt": ["Signature", "Parašas"],
  "audit.shuffle": ["Shuffle", "Maišymas"],
  "audit.signatures": ["Players' signatures", "Žaidėjų parašai"],
  "audit.moves": ["Moves", "Ėjimai"],
  "audit.outcomes": ["Scores and money", "Taškai ir pinigai"],
  "audit.ledger": ["Ledger", "Apskaita"],
  "held.chain": [
    "All {events} events are unchanged and in order.",
    "Visi įvykiai nepakeisti ir eina iš eilės (jų yra {events}).",
  ],
  "held.receipt": ["Signed for the last event, at {time}.", "Pasirašyta iki paskutinio įvykio, {time}."],
  "held.signatures": [
    "Every signature is true. Signed acts: {counts}.",
    "Visi parašai tikri. Pasirašyta veiksmų: {counts}.",
  ],
  "signatures.seat": ["{name} {signed} of {acts}", "{name} – {signed} iš {acts}"],
  "held.shuffle": [
    "The cards came from the seeds fixed before play. Deals open to check: {deals} of 12.",
    "Kortos išmaišytos pagal dar prieš partiją nustatytas sėklas. Patikrinta žaidimų: {deals} iš 12.",
  ],
  "held.arranged": [
    "The packs were arranged by an arbiter, not shuffled, and were fixed before play. Deals open to check: {deals} of 12.",
    "Kaladės ne maišytos, o teisėjo sudėtos dar prieš partiją. Patikrinta žaidimų: {deals} iš 12.",
  ],
  "unmade.moves": ["Whether every move was legal.", "Ar visi ėjimai buvo leistini."],
  "unmade.outcomes": [
    "Whether the scores and amounts follow from the moves.",
    "Ar taškai ir sumos atitinka ėjimus.",
  ],
  entropy: ["The players’ entropy", "Žaidėjų indėlis į maišymą"],
  "check.added": ["Added to the file", "Pridėta prie failo"],
  "check.added.note": [
    "These parts are not signed, and were not checked, so believe nothing in them: {names}.",
    "Šios dalys nepasirašytos ir netikrintos, todėl jomis nepasikliaukite: {names}.",
  ],
  "entropy.all": [
    "All four seats gave entropy to the shuffle.",
    "Prie maišymo prisidėjo visi keturi žaidėjai.",
  ],
  "entropy.some": ["No entropy came from: {names}.", "Prie maišymo neprisidėjo: {names}."],
  "entropy.none": [
    "No seat gave entropy ({names}), so the server’s seeds alone decided the shuffle.",
    "Prie maišymo neprisidėjo niekas ({names}), todėl jį lėmė vien serverio sėklos.",
  ],
  names: ["Names", "Vardai"],
  "names.unsigned": [
    "Names are not signed: anybody can change them in the file. Only the ids are.",
    "Vardai nepasirašomi: faile juos gali pakeisti bet kas. Pasirašomi tik žaidėjų numeriai.",
  ],
  "names.agree": [
    "This server has the same names for these ids.",
    "Šiame serveryje šių žaidėjų vardai tokie patys.",
  ],
  "names.differ": ["This server has other names for these ids.", "Šiame serveryje šių žaidėjų vardai kiti."],
  "names.unknown": [
    "This server could not confirm them all, so go by the ids.",
    "Šis serveris ne visus juos gali patvirtinti, todėl remkitės numeriais.",
  ],
  "names.here": ["is {name} here.", "čia yra {name}."],
  signer: ["Signer", "Kas pasirašė"],
  "signer.known": ["This server lists the key as its own:", "Šis serveris raktą nurodo kaip savo:"],
  "signer.unknown": [
    "Unproven: this server does not vouch for the key, and anybody can make one:",
    "Neįrodyta: šis serveris rakto nepatvirtina, o susikurti raktą gali bet kas:",
  ],
  mine: ["Your receipt", "Jūsų kvitas"],
  "mine.matches": [
    "It matches the receipt that this browser kept, for event {n}.",
    "Sutampa su šioje naršyklėje išsaugotu {n} įvykio kvitu.",
  ],
  "mine.later": [
    "This browser holds a receipt for event {n}, beyond the file’s end. The file is an older record, or its end was cut off.",
    "Ši naršyklė turi {n} įvykio kvitą, o failas baigiasi anksčiau. Tai senesnis protokolas arba jo pabaiga nukirpta.",
  ],

  "unsound.shape": ["it does not have the members of its type.", "jo laukai neatitinka įvykio tipo."],
  "unsound.order": ["it does not follow the event before.", "jis nesisieja su ankstesniu įvykiu."],
  "unsound.hash": [
    "it has been changed, and no longer matches its hash.",
    "jis pakeistas ir nebeatitinka savo maišos.",
  ],
  "unsound.time": [
    "its time is malformed, or goes back.",
    "jo laikas netinkamas arba ankstesnis nei prieš tai.",
  ],
  "unsound.seal": ["its secret does not match its seal.", "jo slaptoji dalis neatitinka antspaudo."],
  "unsound.not_last": [
    "the receipt is not for this, the last event.",
    "kvitas išduotas ne šiam, paskutiniam, įvykiui.",
  ],
  "unsound.signature": ["the signature is false.", "parašas netikras."],
  "unsound.act": ["the player's signature does not fit this act.", "žaidėjo parašas netinka šiam veiksmui."],
  "unsound.moment": [
    "the player's signature was made for another moment.",
    "žaidėjo parašas skirtas kitam momentui.",
  ],
  "unsound.rewritten": [
    "it differs from the receipt that this browser kept, so the history has been rewritten.",
    "jis nesutampa su šioje naršyklėje išsaugotu kvitu, vadinasi, istorija perrašyta.",
  ],
  "unsound.id": [
    "the partija’s id does not come from its commitments.",
    "partijos numeris neatitinka jos įsipareigojimų.",
  ],
  "unsound.seed": [
    "the seed is not the one fixed before play.",
    "sėkla ne ta, kuri nustatyta prieš partiją.",
  ],
  "unsound.lot": ["the lot gives another first dealer.", "pagal burtus pirmas turėjo dalyti kitas."],
  "unsound.pack": [
    "the seed, the entropy and the cut give another pack.",
    "pagal sėklą, žaidėjų indėlį ir perkėlimą kaladė turėjo būti kita.",
  ],
  "unsound.uncut": ["cards are dealt, but nobody has cut.", "kortos išdalytos neperkėlus kaladės."],
  "unsound.hands": ["these hands were not dealt from that pack.", "šios kortos išdalytos ne iš tos kaladės."],
  "unreadable.large": ["It is larger than 32 MiB.", "Jis didesnis nei 32 MiB."],
  "unreadable.encoding": [
    "It is not well-formed text in UTF-8 or UTF-16.",
    "Tai nėra taisyklingas UTF-8 ar UTF-16 tekstas.",
  ],
  "unreadable.not_json": [
    "It is not JSON, or only part of it is here.",
    "Tai ne JSON failas arba jis ne visas.",
  ],
  "unreadable.not_record": [
    "It is JSON, but not a Kingas record.",
    "Tai JSON failas, bet ne Kingo protokolas.",
  ],
  "unreadable.number": [
    "It holds {what}, which is a fraction or too large.",
    "Jame yra trupmeninis arba per didelis skaičius: {what}.",
  ],
  "unreadable.twice": [
    "One object has the member “{what}” twice.",
    "Viename objekte laukas „{what}“ įrašytas dukart.",
  ],
  "unreadable.unknown": [
    "It uses “{what}”, which this page does not know.",
    "Jame yra „{what}“, o to šis puslapis nepažįsta.",
  ],
};
