// What went wrong: a text for every error `code` of the API, and for the fields and causes of `malformed`.

export const ERRORS = {
  // Faults that have no code of the API.
  "error.no_page": ["There is no page at this address.", "Tokio puslapio nėra."],
  "error.unreachable": [
    "The server does not answer. Check the connection and try again.",
    "Serveris neatsako. Patikrinkite ryšį ir bandykite dar kartą.",
  ],
  "error.in.page": [
    "The browser could not do that. Reload the page and try again.",
    "Naršyklei to padaryti nepavyko. Įkelkite puslapį iš naujo ir bandykite dar kartą.",
  ],
  "error.new.code": ["The server refused that ({code}).", "Serveris to neleido ({code})."],

  // Any route.
  "error.malformed": ["The server could not read what was sent.", "Serveris nesuprato, kas išsiųsta."],
  "error.unauthenticated": ["This needs a valid token or key.", "Tam reikia galiojančio rakto."],
  "error.forbidden": ["You are not allowed to do this.", "Tam neturite teisės."],
  "error.not_found": ["It does not exist, or it is private.", "Nerasta arba jums neprieinama."],
  "error.method_not_allowed": [
    "The server does not know this request. Reload the page.",
    "Serveris tokios užklausos nežino. Įkelkite puslapį iš naujo.",
  ],
  "error.too_heavy": [
    "That is more than the server can work out at once. Try a smaller file or a shorter period.",
    "Tiek serveris iš karto neapdoros. Pabandykite mažesnį failą ar trumpesnį laikotarpį.",
  ],
  "error.too_large": ["That is too large to send.", "Tai per didelis siuntinys."],
  "error.idempotency_mismatch": [
    "Your earlier try did go through, so this one changed nothing. Look at the result before you send it again.",
    "Ankstesnis bandymas vis dėlto pavyko, todėl šis neįvykdytas. Prieš siųsdami dar kartą, patikrinkite rezultatą.",
  ],
  "error.rate_limited": [
    "Too many requests. Wait a little and try again.",
    "Per daug užklausų. Truputį palaukite ir bandykite vėl.",
  ],
  "error.cursor_expired": [
    "Those notices are no longer kept. Reload the page.",
    "Tie pranešimai nebesaugomi. Įkelkite puslapį iš naujo.",
  ],
  "error.address_not_public": [
    "The server calls only public addresses.",
    "Serveris kreipiasi tik į viešus adresus.",
  ],
  "error.too_many_streams": [
    "Too many tables are open at once. Close some tabs.",
    "Vienu metu atverta per daug stalų. Užverkite kelis skirtukus.",
  ],
  "error.internal": [
    "The server failed. If it happens again, tell whoever runs it.",
    "Serverio klaida. Jei ji kartosis, praneškite serverio prižiūrėtojui.",
  ],
  "error.unavailable": [
    "The server cannot answer just now. Try again in a moment.",
    "Serveris šiuo metu negali atsakyti. Netrukus bandykite dar kartą.",
  ],
  "error.overloaded": [
    "The server is busy. Try again in a moment.",
    "Serveris užimtas. Netrukus bandykite dar kartą.",
  ],
  "error.unknown_event": [
    "The server cannot read this yet: it may be in the middle of an upgrade.",
    "Serveris šito kol kas neperskaito: galbūt jis kaip tik atnaujinamas.",
  ],

  // Seats and moves.
  "error.seat_taken": ["That seat has just been taken.", "Šią vietą ką tik užėmė kitas."],
  "error.table_full": ["All four seats are taken.", "Visos keturios vietos užimtos."],
  "error.not_open": [
    "Play has begun at this table, or it was cancelled.",
    "Prie šio stalo jau žaidžiama arba jis atšauktas.",
  ],
  "error.seat_reserved": ["That seat is kept for someone else.", "Ši vieta saugoma kitam žaidėjui."],
  "error.seat_away": [
    "You are marked as away. Come back first.",
    "Pažymėta, kad pasitraukėte. Pirmiausia grįžkite.",
  ],
  "error.paused": [
    "Play is paused until the others are back, or their ten minutes are up.",
    "Pertrauka tęsis, kol grįš kiti arba praeis dešimt minučių.",
  ],
  "error.too_early": ["It is too early for that.", "Tam dar per anksti."],
  "error.not_finished": ["This partija is not finished.", "Ši partija nebaigta."],
  "error.too_many": ["The limit for this has been reached.", "Pasiekta leistina riba."],
  "error.no_bots_for_stakes": ["A table with a stake takes no bots.", "Botai iš pinigų nežaidžia."],
  "error.not_seated": ["You have no seat at this table.", "Prie šio stalo nesėdite."],
  "error.stale_turn": ["Too late: that turn has been played.", "Pavėlavote: šis ėjimas jau padarytas."],
  "error.not_your_turn": ["It is not your move.", "Dabar ne jūsų ėjimas."],
  "error.not_playing": ["This partija is not in play.", "Ši partija dabar nežaidžiama."],
  "error.wrong_move": ["That move cannot be made now.", "Tokio ėjimo dabar daryti negalima."],
  "error.card_not_held": ["You do not hold that card.", "Tokios kortos neturite."],
  "error.must_follow_suit": ["You must follow suit.", "Privalote dėti tos pačios rūšies kortą."],
  "error.must_trump": ["You must play a trump.", "Privalote dėti kozirį."],
  "error.does_not_fit": [
    "That card neither opens a row nor extends one.",
    "Ši korta eilės nei pradeda, nei pratęsia.",
  ],
  "error.signature_needed": [
    "This browser lacks the key that this sign-in is tied to. Sign in again with your password, a passkey or a code.",
    "Šioje naršyklėje nėra rakto, su kuriuo susietas šis prisijungimas. Prisijunkite iš naujo su slaptažodžiu, prieigos raktu arba kodu.",
  ],
  "error.signature_required": [
    "This club requires signatures for money, and this device cannot sign. Sign in from an up-to-date browser.",
    "Šis klubas pinigams reikalauja parašų, o šis įrenginys pasirašyti negali. Prisijunkite iš naujesnės naršyklės.",
  ],
  "error.bad_signature": [
    "The server did not accept this device's signature. Reload the page and try again.",
    "Serveris nepriėmė šio įrenginio parašo. Įkelkite puslapį iš naujo ir bandykite dar kartą.",
  ],
  "error.stale_signature": [
    "Something changed meanwhile. Look again, and repeat it.",
    "Tuo metu kai kas pasikeitė. Peržiūrėkite ir pakartokite.",
  ],
  "error.must_lay": [
    "You have a card to lay, so you cannot pass.",
    "Turite ką dėti, todėl praleisti negalima.",
  ],

  // Disputes.
  "error.window_closed": ["The time for disputes has run out.", "Ginčams skirtas laikas baigėsi."],
  "error.not_scored": ["That deal has not been scored yet.", "Šis žaidimas dar nebaigtas."],
  "error.turn_not_in_deal": ["That turn is not in this deal.", "Tas ėjimas priklauso kitam žaidimui."],
  "error.already_open": [
    "You already have an open dispute on this deal.",
    "Dėl šio žaidimo jau turite neišspręstą ginčą.",
  ],
  "error.already_withdrawn": ["This dispute has been withdrawn.", "Šis ginčas atsiimtas."],
  "error.already_ruled": ["This dispute has been ruled on.", "Šis ginčas jau išspręstas."],
  "error.sheet_changed": [
    "The sheet has just been changed. Look at it again before you confirm.",
    "Lapas ką tik pakeistas. Prieš tvirtindami peržiūrėkite jį dar kartą.",
  ],
  "error.impossible_score": ["No play gives those scores.", "Taip sužaisti neįmanoma."],
  "error.bad_scores": ["The sheet does not take those scores.", "Tokie taškai šiam lapui netinka."],
  "error.bad_players": ["Choose four different players.", "Pasirinkite keturis skirtingus žaidėjus."],
  "error.not_a_member": [
    "One of the players has left the club, or is suspended.",
    "Vienas iš žaidėjų nebėra klubo narys arba jo narystė sustabdyta.",
  ],
  "error.already_void": [
    "The partija is void, so its disputes can only be dismissed.",
    "Partija anuliuota, todėl jos ginčus galima tik atmesti.",
  ],

  // Money.
  "error.money_contestable": [
    "A ruling could still change this player’s money. Wait until the time for disputes is over.",
    "Teisėjo sprendimas dar gali pakeisti šio žaidėjo pinigus. Palaukite, kol baigsis ginčams skirtas laikas.",
  ],
  "error.balance_too_large": ["The balance would become too large.", "Likutis taptų per didelis."],
  "error.already_reversed": ["This payment has been reversed already.", "Šis mokėjimas jau atšauktas."],
  "error.unknown_account": ["There is no such account.", "Tokios sąskaitos nėra."],
  "error.balance_outstanding": [
    "Money is still owed, by this player or to them. Settle it first.",
    "Šis žaidėjas dar skolingas arba skolingi jam. Pirmiausia atsiskaitykite.",
  ],

  // Clubs.
  "error.suspended": [
    "You are suspended from this club. An owner can lift that.",
    "Jūsų narystė šiame klube sustabdyta. Ją atkurti gali klubo savininkas.",
  ],
  "error.last_owner": [
    "A club must keep an owner. Make another member an owner first.",
    "Klubas negali likti be savininko. Pirmiausia savininku paskirkite kitą narį.",
  ],
  "error.still_a_guest": [
    "A guest must claim their account before they can have a role.",
    "Svečias pirmiausia turi prisijungti prie savo paskyros, tik tada gali gauti pareigas.",
  ],
  "error.wrong_currency": [
    "The club keeps its books in another currency.",
    "Klubo apskaita tvarkoma kita valiuta.",
  ],
  "error.already_confirmed": [
    "You have already confirmed this sheet. You can dispute it.",
    "Šį lapą jau patvirtinote. Galite jį ginčyti.",
  ],
  "error.scores_changed": [
    "These scores have been changed meanwhile. Look at the preview again before you rule.",
    "Šie taškai ką tik pakeisti. Prieš spręsdami dar kartą peržiūrėkite pasekmes.",
  ],
  "error.not_an_arbiter": [
    "That member is not an arbiter of the club, or played in this partija.",
    "Šis narys nėra klubo teisėjas arba žaidė šioje partijoje.",
  ],
  "error.date_too_old": ["That date is over a year ago.", "Ši data senesnė nei metų."],
  "error.window_too_short": [
    "That is less time to dispute than the club gives.",
    "Klube ginčams skiriama daugiau laiko.",
  ],
  "error.stake_too_high": [
    "That stake is above the club's highest.",
    "Toks statymas viršija didžiausią klube leidžiamą.",
  ],

  // Players.
  "error.wrong_credentials": [
    "The login, password, code or passkey is wrong.",
    "Neteisingas prisijungimo vardas, slaptažodis, kodas arba prieigos raktas.",
  ],
  "error.too_many_guesses": [
    "Too many wrong tries. Wait a little and try again.",
    "Per daug nesėkmingų bandymų. Truputį palaukite ir bandykite vėl.",
  ],
  "error.wrong_password": ["The current password is wrong.", "Neteisingas dabartinis slaptažodis."],
  "error.fresh_sign_in_needed": [
    "Sign in again with your password or passkey first.",
    "Pirmiausia iš naujo prisijunkite slaptažodžiu arba prieigos raktu.",
  ],
  "error.frontend_code": [
    "This code is for a chat bot or an app, not for signing in here.",
    "Šis kodas skirtas pokalbių botui ar programėlei, o ne prisijungti čia.",
  ],
  "error.weak_password": [
    "This password is too easy to guess. Try a few words that do not belong together.",
    "Šį slaptažodį per lengva atspėti. Pabandykite kelis tarpusavyje nesusijusius žodžius.",
  ],
  "error.name_taken": [
    "Another owner's key has this name. Revoke it, or choose another name.",
    "Taip vadinasi kito savininko raktas. Atšaukite jį arba pasirinkite kitą pavadinimą.",
  ],
  "error.login_taken": [
    "That login is taken. Choose another.",
    "Šis prisijungimo vardas užimtas. Pasirinkite kitą.",
  ],
  "error.bad_passkey": [
    "The passkey was not accepted. Try again.",
    "Prieigos raktas nepriimtas. Bandykite dar kartą.",
  ],
  "error.too_many_passkeys": [
    "You have as many passkeys as you may. Remove one first.",
    "Daugiau prieigos raktų turėti negalima. Pirmiausia vieną pašalinkite.",
  ],
  "error.already_linked": [
    "That account is linked to another player.",
    "Ši paskyra susieta su kitu žaidėju.",
  ],
  "error.still_playing": [
    "This player still sits at a table, or is on a paper sheet that waits for confirmation. Finish that first.",
    "Šis žaidėjas dar sėdi prie stalo arba yra įrašytas nepatvirtintame lape. Pirmiausia reikia tai užbaigti.",
  ],

  // A `malformed` request: the field, then why it is wrong.
  "wrong.field": ["“{field}” {why}.", "„{field}“: {why}."],
  "wrong.empty": ["must not be empty", "negali būti tuščia"],
  "wrong.short": ["needs at least {n} characters", "per trumpa, mažiausias ženklų skaičius yra {n}"],
  "wrong.long": ["may have at most {n} characters", "per ilga, didžiausias ženklų skaičius yra {n}"],
  "wrong.few": ["needs at least {n} items", "per mažai reikšmių, reikia bent {n}"],
  "wrong.many": ["may have at most {n} items", "per daug reikšmių, galima iki {n}"],
  "wrong.count": ["needs exactly {n} items", "reikšmių turi būti lygiai {n}"],
  "wrong.small": ["must be at least {n}", "turi būti ne mažiau kaip {n}"],
  "wrong.large": ["must be at most {n}", "turi būti ne daugiau kaip {n}"],
  "wrong.number": ["must be a whole number", "turi būti sveikasis skaičius"],
  "wrong.choice": ["is not one of the choices", "tokio pasirinkimo nėra"],
  "wrong.characters": ["has characters that are not allowed", "yra neleistinų ženklų"],
  "wrong.date": ["must be a date such as 2026-01-05", "turi būti data, pavyzdžiui, 2026-01-05"],
  "wrong.currency": ["must be a currency’s code, such as EUR", "turi būti valiutos kodas, pavyzdžiui, EUR"],
  "wrong.zone": ["is not one that the server knows", "tokios serveris nežino"],
  "wrong.iban": [
    "has a wrong country, length or check digits",
    "neteisinga šalis, ilgis arba kontroliniai skaitmenys",
  ],
  "wrong.past": ["must be in the future", "turi būti ateityje"],
  "wrong.same": ["must differ from the payee", "negali sutapti su gavėju"],
  "wrong.unknown": ["is not known to this server", "šis serveris tokio lauko nežino"],
  "wrong.value": ["has a value that cannot be used", "tokia reikšmė netinka"],
  "field.name": ["Name", "Vardas"],
  "field.reason": ["Reason", "Priežastis"],
  "field.scores": ["Scores", "Taškai"],
  "field.deal": ["Deal", "Žaidimas"],
  "field.turn": ["Turn", "Ėjimas"],
  "field.seat": ["Seat", "Vieta"],
  "field.invite": ["Invitation", "Kvietimas"],
  "field.per_point": ["A point’s worth", "Taško vertė"],
  "field.currency": ["Currency", "Valiuta"],
  "field.move_s": ["Seconds a move", "Sekundės ėjimui"],
  "field.reserve_s": ["Seconds in reserve", "Atsargos sekundės"],
  "field.amount": ["Amount", "Suma"],
  "field.from": ["Payer", "Mokėtojas"],
  "field.to": ["Payee", "Gavėjas"],
  "field.reference": ["Reference", "Mokėjimo paskirtis"],
  "field.since": ["From", "Nuo"],
  "field.before": ["Until", "Iki"],
  "field.time_zone": ["Time zone", "Laiko juosta"],
  "field.status": ["Status", "Būsena"],
};
