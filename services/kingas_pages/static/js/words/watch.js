// What a device has found in watching the books.

export const WATCH = {
  "watch.well": [
    "This device has checked the books, and your entries in them. All is well.",
    "Šis įrenginys patikrino apskaitą ir jūsų įrašus joje. Viskas gerai.",
  ],
  "watch.unchecked": [
    "This device could not check the books just now.",
    "Šiam įrenginiui dabar nepavyko patikrinti apskaitos.",
  ],
  "watch.heads": ["Proof for an auditor", "Įrodymas auditoriui"],
  "watch.heads.about": [
    "Save the server’s signature on the books as this device saw them. With it, an auditor can check that everyone is shown the same books. It holds no names or sums.",
    "Išsaugokite serverio parašą ant tokios apskaitos, kokią matė šis įrenginys. Su juo auditorius gali patikrinti, ar visiems rodoma ta pati apskaita. Jame nėra nei vardų, nei sumų.",
  ],
  "watch.title": ["Something is wrong with the books:", "Apskaitoje kažkas negerai:"],
  "watch.own": ["Games outside clubs", "Žaidimai ne klubuose"],
  "watch.signature": [
    "The books are not signed by any key of this server.",
    "Apskaita nepasirašyta jokiu šio serverio raktu.",
  ],
  "watch.key": [
    "The server signs with a new key, and its old key has not vouched for it.",
    "Serveris pasirašo nauju raktu, o senasis raktas jo nepatvirtino.",
  ],
  "watch.shorter": [
    "Entries that this device saw are gone. Either a backup was restored, or somebody removed them.",
    "Dingo įrašų, kuriuos šis įrenginys matė. Arba atkurta atsarginė kopija, arba kažkas juos pašalino.",
  ],
  "watch.rewritten": [
    "The books are not those that this device saw before. Either a backup was restored, or somebody rewrote them.",
    "Apskaita ne tokia, kokią šis įrenginys matė anksčiau. Arba atkurta atsarginė kopija, arba kažkas ją perrašė.",
  ],
  "watch.entries": [
    "Your entries are not those of the signed books.",
    "Jūsų įrašai nesutampa su pasirašyta apskaita.",
  ],
  "watch.balance": [
    "Your entries do not add up to the balance shown.",
    "Jūsų įrašų suma nesutampa su rodomu likučiu.",
  ],
  "watch.gone": [
    "The server no longer shows these books, though you have entries in them.",
    "Serveris šios apskaitos neberodo, nors joje yra jūsų įrašų.",
  ],
  "watch.advice": [
    "Save the evidence, and give it to your club’s auditor or to somebody else you trust. Ask whoever runs the server what happened before you pay anything.",
    "Išsaugokite įrodymą ir perduokite jį klubo auditoriui ar kitam žmogui, kuriuo pasitikite. Prieš ką nors mokėdami, paklauskite serverio prižiūrėtojo, kas nutiko.",
  ],
  "watch.save": ["Save the evidence", "Išsaugoti įrodymą"],
  "watch.aside": ["Accept the change", "Priimti pakeitimą"],
  "watch.aside.warning": [
    "This device will forget the evidence, and watch the books from how they are now.",
    "Šis įrenginys pamirš įrodymą ir toliau stebės apskaitą nuo tokios, kokia ji dabar.",
  ],
};
