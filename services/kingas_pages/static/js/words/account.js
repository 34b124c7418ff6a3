// Signing in, and looking after an account.

export const ACCOUNT = {
  login: ["Login", "Prisijungimo vardas"],
  password: ["Password", "Slaptažodis"],
  code: ["Code", "Kodas"],
  token: ["Token or key", "Raktas"],

  "sign.why": [
    "To play you need only a name. Sign in if you have played here before.",
    "Žaisti pakanka vardo. Prisijunkite, jei čia jau esate žaidę.",
  ],
  "sign.return": ["Played before? Get back in", "Jau žaidėte? Prisijunkite"],
  "sign.passkey": ["Sign in with a passkey", "Prisijungti prieigos raktu"],
  "sign.password": ["Sign in with the password", "Prisijungti slaptažodžiu"],
  "sign.code": ["Sign in with the code", "Prisijungti kodu"],
  "sign.code.title": ["With a code", "Su kodu"],
  "sign.code.where": [
    "A device that is signed in gives one, under your name. If you have lost everything, ask an admin.",
    "Kodą gausite prijungtame įrenginyje, spustelėję savo vardą. Jei viską praradote, kreipkitės į administratorių.",
  ],
  "sign.otherwise": ["Or in another way", "Arba kitaip"],
  "sign.token": ["I have a token or a staff key", "Turiu klubo duotą ar tarnybinį raktą"],
  "sign.wrong.role": ["That key is for another role.", "Šis raktas skirtas kitoms pareigoms."],
  "sign.other": ["Switch player", "Keisti žaidėją"],
  "sign.anyway": ["Sign in anyway", "Vis tiek prisijungti"],

  risk: ["You would lose this player", "Prarastumėte šį žaidėją"],
  "risk.guest": [
    "This browser is playing as {name}, a guest with no password or passkey.",
    "Šioje naršyklėje žaidžia {name} – svečias be slaptažodžio ir prieigos rakto.",
  ],
  "risk.balance": ["Their balance is {amounts}.", "Šio žaidėjo likutis: {amounts}."],
  "risk.clubs": ["Their clubs: {clubs}.", "Šio žaidėjo klubai: {clubs}."],
  "risk.seat": ["They have a seat at a table.", "Šis žaidėjas sėdi prie stalo."],
  "risk.advice": [
    "To keep them, go back and set a password on the page under your name in the menu.",
    "Kad jo neprarastumėte, grįžkite, meniu spustelėkite savo vardą ir susikurkite slaptažodį.",
  ],

  secure: ["Secure your account", "Apsaugokite paskyrą"],
  "secure.why": [
    "You are about to play for money, and only this browser knows who you are. If it is cleared, you lose your seat and your balance.",
    "Žaisite iš pinigų, o jus pažįsta tik ši naršyklė. Ją išvalę prarastumėte ir vietą prie stalo, ir likutį.",
  ],
  "secure.or": ["or", "arba"],
  "secure.skip": ["Sit down without securing it", "Sėsti neapsaugojus"],
  "secure.not.seated": ["You have not sat down.", "Prie stalo neatsisėdote."],

  me: ["Your profile", "Jūsų paskyra"],
  "me.guest": [
    "You are a guest: if this browser is cleared, you cannot get back in. Set a password or add a passkey.",
    "Esate svečias: išvalę šią naršyklę, nebeprisijungsite. Susikurkite slaptažodį arba pridėkite prieigos raktą.",
  ],
  "me.confined": [
    "You are signed in through a linked app, and cannot change your account from here.",
    "Esate prisijungę per susietą programą, todėl paskyros čia keisti negalite.",
  ],
  "me.through": [
    "You are signed in through the app that made your account. To set a password, first sign in with a code from “Use another device”.",
    "Esate prisijungę per programą, kuri sukūrė jūsų paskyrą. Norėdami susikurti slaptažodį, pirmiausia prisijunkite kodu, kurį duoda „Žaisti kitame įrenginyje“.",
  ],
  "me.name": ["Name", "Vardas"],
  rename: ["Change the name", "Keisti vardą"],
  "rename.note": ["It changes in your past partijas too.", "Vardas pasikeis ir ankstesnėse partijose."],
  renamed: ["Your name has been changed.", "Vardas pakeistas."],

  "password.old": ["Current password", "Dabartinis slaptažodis"],
  "password.new": ["New password", "Naujas slaptažodis"],
  "password.rule": [
    "At least 8 characters, and not easy to guess. Other players do not see your login.",
    "Bent 8 ženklai, ne per lengvai atspėjami. Kiti žaidėjai prisijungimo vardo nemato.",
  ],
  "password.forgotten": [
    "Forgotten it? Sign out, sign in with your passkey, and come back here within ten minutes.",
    "Pamiršote? Atsijunkite, prisijunkite prieigos raktu ir per dešimt minučių grįžkite čia.",
  ],
  "password.save": ["Save the password", "Išsaugoti slaptažodį"],
  "password.saved": ["The password has been saved.", "Slaptažodis išsaugotas."],

  fresh: ["Confirm that it is you", "Patvirtinkite, kad tai jūs"],
  "fresh.why": [
    "This change needs a sign-in from the last ten minutes.",
    "Šiam pakeitimui reikia būti prisijungus per pastarąsias dešimt minučių.",
  ],
  "fresh.other": ["That passkey is another player’s.", "Tai kito žaidėjo prieigos raktas."],
  "fresh.stopped": ["Nothing has been changed.", "Niekas nepakeista."],

  "lost.revoked": [
    "This device has been signed out: its access was revoked or has run out. Sign in again to go on.",
    "Šis įrenginys atjungtas: jo prieiga atšaukta arba baigėsi. Norėdami tęsti, prisijunkite iš naujo.",
  ],
  "lost.tab": [
    "You have been signed out in another tab of this browser.",
    "Buvote atjungti kitoje šios naršyklės kortelėje.",
  ],

  passkeys: ["Passkeys", "Prieigos raktai"],
  "passkeys.what": [
    "A passkey signs you in with your device’s fingerprint, face or PIN.",
    "Su prieigos raktu prisijungsite piršto atspaudu, veidu arba įrenginio PIN kodu.",
  ],
  "passkey.add": ["Add a passkey", "Pridėti prieigos raktą"],
  "passkey.added": ["The passkey has been added.", "Prieigos raktas pridėtas."],
  "passkey.remove": ["Remove", "Pašalinti"],
  "passkey.remove.warning": ["It will no longer sign you in.", "Šiuo prieigos raktu nebeprisijungsite."],
  "passkey.remove.last": [
    "It is your last passkey, and you have no password.",
    "Tai paskutinis jūsų prieigos raktas, o slaptažodžio neturite.",
  ],
  "passkey.known": ["This device has your passkey already.", "Šis įrenginys jūsų prieigos raktą jau turi."],
  "passkey.stopped": [
    "No passkey was given. Try again, or use a password.",
    "Prieigos raktas nepateiktas. Bandykite dar kartą arba naudokite slaptažodį.",
  ],
  "passkey.elsewhere": ["Passkeys work only at {address}.", "Prieigos raktai veikia tik adresu {address}."],
  "passkey.unusable": [
    "Passkeys do not work in this browser, or on this server.",
    "Šioje naršyklėje arba šiame serveryje prieigos raktai neveikia.",
  ],

  "device.other": ["Use another device", "Žaisti kitame įrenginyje"],
  "code.how": [
    "Scan this with the other device, or type the code there under “Sign in”. Whoever has it can sign in, so never give it to a bot or an app.",
    "Nuskaitykite kitu įrenginiu arba jame spauskite „Prisijungti“ ir įveskite kodą. Kas turi kodą, gali prisijungti, todėl neduokite jo botui ar programai.",
  ],
  "code.qr": ["The same code as a QR code", "Tas pats kodas QR pavidalu"],
  "code.until": ["It works once, until {time}.", "Kodas vienkartinis, galioja iki {time}."],

  devices: ["Devices", "Įrenginiai"],
  "device.this": ["This device", "Šis įrenginys"],
  "device.key": ["signing key {key}…", "parašo raktas {key}…"],
  "device.unknown": ["Unknown device", "Nežinomas įrenginys"],
  "device.since": ["since {time}", "nuo {time}"],
  "device.used": ["used {time}", "naudota {time}"],
  "device.revoke": ["Revoke", "Atjungti"],
  "device.revoke.warning": ["That device will be signed out at once.", "Tas įrenginys bus iškart atjungtas."],
  "devices.revoke": ["Revoke all the others", "Atjungti visus kitus"],
  "devices.revoke.warning": [
    "Only this device will stay signed in. If somebody else has had your account, check its password, passkeys and apps too.",
    "Prijungtas liks tik šis įrenginys. Jei paskyra naudojosi kas nors kitas, patikrinkite ir slaptažodį, prieigos raktus bei programas.",
  ],
  "method.sign_up": ["Signed up here", "Čia sukurta paskyra"],
  "method.frontend": ["Through an app", "Per programą"],
  "method.token": ["With a token", "Su raktu"],
  "method.password": ["With the password", "Su slaptažodžiu"],
  "method.passkey": ["With a passkey", "Su prieigos raktu"],
  "method.link_code": ["With your code", "Su jūsų kodu"],
  "method.recovery": ["With a code that somebody else issued", "Su kito asmens išduotu kodu"],

  apps: ["Apps", "Programos"],
  "app.created": ["It created your account.", "Sukūrė jūsų paskyrą."],
  "app.linked": [
    "It hears your notices, reads your books, and plays the seats that you take through it.",
    "Gauna jūsų pranešimus, mato jūsų apskaitą ir žaidžia tose vietose, į kurias atsisėdate per ją.",
  ],
  "app.held": ["Its key is held by {names}.", "Jos raktą turi {names}."],
  "app.save": ["Save what it may do", "Išsaugoti leidimus"],
  "app.saved": ["Saved. It holds from now on.", "Išsaugota. Galioja nuo dabar."],
  "app.link": ["Link a bot or an app", "Susieti botą ar programą"],
  "app.link.what": [
    "It will hear your notices, read your books, and play the seats that you take through it. Whoever runs it can do all that you allow here.",
    "Programa gaus jūsų pranešimus, matys jūsų apskaitą ir žais tose vietose, į kurias atsisėsite per ją. Ką čia leisite, galės daryti ir tas, kas ją valdo.",
  ],
  "app.link.code": ["Get the code", "Gauti kodą"],
  "app.link.how": ["Give this code to the bot or the app.", "Pateikite šį kodą botui ar programai."],
  "app.unlink": ["Unlink", "Atsieti"],
  "app.unlink.warning": [
    "It will be signed out, and will need a new code to sign in again.",
    "Programa bus atjungta, o vėl prisijungti jai reikės naujo kodo.",
  ],
  "allow.seats": ["All my seats", "Visos mano vietos"],
  "allow.note.seats": [
    "It sees my cards and can play them at every table.",
    "Mato mano kortas ir gali jomis žaisti prie bet kurio stalo.",
  ],
  "allow.money": ["My money", "Mano pinigai"],
  "allow.note.money": [
    "It can seat me for money, confirm sheets and payments, and use my roles in a club.",
    "Gali pasodinti mane žaisti iš pinigų, tvirtinti lapus bei mokėjimus ir naudotis mano pareigomis klube.",
  ],
  "key.mark": ["via key", "per raktą"],
  "key.held": [
    "{name} plays through a key that {holder} holds, who could see that hand.",
    "{name} žaidžia per raktą, kurį turi {holder}, todėl šis žaidėjas gali matyti tas kortas.",
  ],

  recoveries: ["Codes that others issued", "Kitų išduoti kodai"],
  "recovery.issue": ["Issue a sign-in code", "Išduoti prisijungimo kodą"],
  "recovery.note": [
    "For a player who has lost every way in. Make sure who is asking. It is recorded, and the player sees it.",
    "Žaidėjui, kuris nebegali prisijungti. Įsitikinkite, kas prašo. Išdavimas įrašomas, ir žaidėjas jį mato.",
  ],
  "recovery.issued": [
    "{who} issued a sign-in code for your account on {time}.",
    "{who} išdavė jūsų paskyros prisijungimo kodą {time}.",
  ],
  "recovery.used": ["It was used on {time}.", "Kodas panaudotas {time}."],
  "recovery.unused": ["It has not been used.", "Kodas nepanaudotas."],
  "recovery.advice": [
    "If you asked for it, set a password now. If not, revoke your other devices.",
    "Jei jo prašėte, dabar susikurkite slaptažodį. Jei ne, atjunkite kitus įrenginius.",
  ],
  "recovery.seen": ["Got it", "Supratau"],

  data: ["Your data", "Jūsų duomenys"],
  "data.download": ["Download all my data", "Atsisiųsti visus duomenis"],
  erase: ["Erase my account", "Ištrinti paskyrą"],
  "erase.warning": [
    "Your name, your texts and every way to sign in are erased for good. Your partijas and their money stay, without your name.",
    "Jūsų vardas, tekstai ir visi prisijungimo būdai bus ištrinti visam laikui. Partijos ir jų pinigai liks, bet be jūsų vardo.",
  ],
};
