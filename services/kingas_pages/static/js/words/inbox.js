// The inbox. Each type of notice has a sentence here, or one for each of its changes.

export const INBOX = {
  inbox: ["Inbox", "Pranešimai"],
  "inbox.all": ["All notices", "Visi pranešimai"],
  "inbox.waiting": ["Waiting for you", "Laukia jūsų"],
  "inbox.nothing": ["Nothing needs your answer.", "Jūsų atsakymo niekas nelaukia."],
  "inbox.news": ["News", "Naujienos"],
  "inbox.new": ["New", "Nauja"],
  "inbox.until": ["until {time}", "iki {time}"],
  "inbox.no.roles": ["none", "jokių"],

  outbox: ["Sheets not sent yet", "Neišsiųsti lapai"],
  "outbox.waiting": [
    "It is kept on this device, and goes by itself when Kingas is open and has a signal. Do not enter it again.",
    "Jis išsaugotas šiame įrenginyje ir išsisiųs pats, kai „Kingas“ bus atvertas ir atsiras ryšys. Antrą kartą jo neįveskite.",
  ],
  "outbox.sent": ["Your sheet has been entered.", "Jūsų lapas įvestas."],
  "outbox.refused": [
    "Your sheet was not accepted. It waits on the front page.",
    "Jūsų lapas nepriimtas. Jis laukia pradžios puslapyje.",
  ],
  "outbox.mend": ["Put it back on the pad", "Taisyti lapą"],
  "outbox.pad.taken": [
    "You have begun another sheet in this club. It would be cleared.",
    "Šiame klube esate pradėję kitą lapą. Jis būtų išvalytas.",
  ],

  "push.lead": [
    "This device can tell you when it is your turn, or when a sheet, a payment or a dispute needs you.",
    "Šis įrenginys gali pranešti, kai ateina jūsų eilė arba jūsų laukia lapas, mokėjimas ar ginčas.",
  ],
  "push.on": ["Notify me", "Pranešti man"],
  "push.decline": ["No, thanks", "Ačiū, nereikia"],
  "push.is.on": [
    "This device tells you when something needs you.",
    "Šis įrenginys praneša, kai jūsų kas nors laukia.",
  ],
  "push.off": ["Stop notifying me", "Nebepranešti"],
  "push.iphone": [
    "To be told of your turn on an iPhone or iPad, tap Share, then Add to Home Screen, and sign in there. It takes iOS 16.4 or later. First set a password or a passkey here.",
    "Kad „iPhone“ ar „iPad“ praneštų apie jūsų eilę, palieskite „Share“, tada „Add to Home Screen“ ir ten prisijunkite. Reikia „iOS 16.4“ ar naujesnės. Pirma čia susikurkite slaptažodį arba prieigos raktą.",
  ],
  "push.denied": [
    "Notifications are blocked for this site. You can allow them in the browser’s settings.",
    "Šios svetainės pranešimai užblokuoti. Juos galite leisti naršyklės nustatymuose.",
  ],
  "push.unsupported": ["This browser cannot show notifications.", "Ši naršyklė pranešimų rodyti negali."],
  "push.insecure": [
    "Notifications need a site with HTTPS.",
    "Pranešimai į įrenginį veikia tik svetainėje su HTTPS.",
  ],
  "push.failed": [
    "The browser could not switch notifications on. A private window never can.",
    "Naršyklei nepavyko įjungti pranešimų. Privačiame lange jie neveikia.",
  ],
  "pushed.other": ["There is news in your inbox.", "Gavote naują pranešimą."],
  "pushed.your_turn": ["It is your turn.", "Jūsų eilė."],
  "pushed.marked_away": ["The others are playing on without you.", "Kiti žaidžia toliau be jūsų."],
  "pushed.sheet_to_confirm": [
    "A score sheet waits for you to confirm it.",
    "Lapas laukia jūsų patvirtinimo.",
  ],
  "pushed.payment_due": ["You have a transfer to pay.", "Turite atlikti pervedimą."],
  "pushed.payment_recorded": [
    "A payment was recorded in your account.",
    "Jūsų sąskaitoje įrašytas mokėjimas.",
  ],
  "pushed.payment_reversed": [
    "A payment in your account was reversed.",
    "Jūsų sąskaitoje atšauktas mokėjimas.",
  ],
  "pushed.payment_reported": [
    "Somebody says that they have paid.",
    "Gautas pranešimas apie atliktą pervedimą.",
  ],
  "pushed.play_resuming": [
    "Play at your table is about to resume.",
    "Prie jūsų stalo netrukus bus žaidžiama toliau.",
  ],
  "pushed.dispute_opened": ["A deal of your partija is disputed.", "Ginčijamas jūsų partijos žaidimas."],
  "pushed.dispute_to_rule": ["A dispute waits for your ruling.", "Ginčas laukia jūsų sprendimo."],
  "pushed.dispute_ruled": ["A dispute has its ruling.", "Ginčas išspręstas."],
  "pushed.credentials_changed": [
    "Something in your account was changed.",
    "Jūsų paskyroje kai kas pakeista.",
  ],

  "notice.other": ["There is news for you.", "Turite naujienų."],
  "notice.your_turn": ["It is your turn.", "Jūsų eilė."],
  "notice.partija_started": ["Your partija has begun.", "Jūsų partija prasidėjo."],
  "notice.partija_settled": ["Your partija has its result.", "Jūsų partijos rezultatas įskaitytas."],
  "notice.partija_voided": ["Your partija is void.", "Jūsų partija anuliuota."],
  "notice.marked_away": [
    "The others are playing on without you. Come back to take your seat again.",
    "Kiti žaidžia toliau be jūsų. Grįžkite ir vėl užimkite savo vietą.",
  ],
  "notice.play_resuming": [
    "The break is ending. Come back, or play goes on without you.",
    "Pertrauka baigiasi. Grįžkite, kitaip bus žaidžiama be jūsų.",
  ],
  "notice.vote_cast": ["{by} votes to end the partija early.", "{by} siūlo baigti partiją anksčiau."],
  "notice.rematch_offered": ["You are invited to a rematch.", "Esate kviečiami žaisti revanšo."],
  "notice.dispute_opened": ["A deal of your partija is disputed.", "Ginčijamas jūsų partijos žaidimas."],
  "notice.dispute_to_rule": ["A dispute waits for your ruling.", "Ginčas laukia jūsų sprendimo."],
  "notice.dispute_ruled": ["A dispute in your partija has its ruling.", "Jūsų partijos ginčas išspręstas."],
  "notice.sheet_refused": [
    "{by} refused a score sheet, or a change to it.",
    "{by} nesutiko su lapu arba jo pataisa.",
  ],
  "notice.sheet_to_confirm": [
    "Check a score sheet, and confirm it if it is right.",
    "Peržiūrėkite rezultatų lapą ir, jei jis teisingas, patvirtinkite.",
  ],
  "notice.payment_due": ["Pay {amount} to {to}.", "Sumokėkite {amount}. Gavėjas: {to}."],
  "notice.payment_recorded": [
    "{by} recorded a payment of {amount} from {from} to {to}.",
    "{by} įrašė {amount} mokėjimą. Mokėtojas: {from}, gavėjas: {to}.",
  ],
  "notice.payment_reversed": [
    "{by} reversed the payment of {amount} from {from} to {to}.",
    "{by} atšaukė {amount} mokėjimą. Mokėtojas: {from}, gavėjas: {to}.",
  ],
  "notice.payment_reported": [
    "{from} says that they have paid {amount} to {to}. Record it once it has come.",
    "{from} praneša, kad sumokėjo {amount}. Gavėjas: {to}. Gavę pinigus, tai pažymėkite.",
  ],
  "notice.roles_changed": [
    "{by} changed your roles to: {roles}.",
    "{by} pakeitė jūsų pareigas. Dabar: {roles}.",
  ],
  "notice.settings_changed": ["{by} changed the club’s settings.", "{by} pakeitė klubo nustatymus."],
  "notice.membership_changed.added": ["{by} added you to the club.", "{by} įtraukė jus į klubą."],
  "notice.membership_changed.removed": ["{by} removed you from the club.", "{by} pašalino jus iš klubo."],
  "notice.membership_changed.suspended": ["{by} suspended you.", "{by} sustabdė jūsų narystę."],
  "notice.membership_changed.reinstated": ["{by} ended your suspension.", "{by} atnaujino jūsų narystę."],
  "notice.credentials_changed.password_set": [
    "Your password was set. If that was not you, check your account.",
    "Nustatytas jūsų slaptažodis. Jei tai ne jūs, patikrinkite paskyrą.",
  ],
  "notice.credentials_changed.passkey_added": [
    "A passkey was added. If that was not you, check your account.",
    "Pridėtas prieigos raktas. Jei tai ne jūs, patikrinkite paskyrą.",
  ],
  "notice.credentials_changed.passkey_removed": [
    "A passkey was removed. If that was not you, check your account.",
    "Pašalintas prieigos raktas. Jei tai ne jūs, patikrinkite paskyrą.",
  ],
  "notice.credentials_changed.frontend_linked": [
    "An app was linked to your account.",
    "Su jūsų paskyra susieta programa.",
  ],
  "notice.credentials_changed.frontend_allowed": [
    "What an app may do for you has changed.",
    "Pasikeitė, ką programa gali daryti jūsų vardu.",
  ],
  "notice.credentials_changed.device_key": [
    "A device now signs for you with a new key. If that was not you, check your account.",
    "Įrenginys už jus ėmė pasirašinėti nauju raktu. Jei tai ne jūs, patikrinkite paskyrą.",
  ],
  "notice.credentials_changed.device_linked": [
    "Another device signed in with a code. If that was not you, check your account.",
    "Su kodu prisijungė kitas įrenginys. Jei tai ne jūs, patikrinkite paskyrą.",
  ],
  "notice.credentials_changed.bank_account": [
    "Your bank account was changed. If that was not you, check your account.",
    "Pakeista jūsų banko sąskaita. Jei tai ne jūs, patikrinkite paskyrą.",
  ],
};
