// The officers' screening. It says what is worth a look, and accuses nobody.

export const SCREENING = {
  "club.tab.screening": ["Screening", "Patikra"],
  "screening.lead": [
    "This looks for a pair who spare each other, and for a player who seems to see hidden cards. Only the club’s officers see it.",
    "Čia ieškoma poros, kuri tausoja vienas kitą, ir žaidėjo, kuris tarsi mato svetimas kortas. Tai mato tik klubo pareigūnai.",
  ],
  "screening.caution": [
    "A flag is a reason to look at the moves, and is no proof. The screen was calibrated on simulated players. It can miss a cheat, above all in fewer than 30 partijas.",
    "Žyma – priežastis peržiūrėti ėjimus, bet ne įrodymas. Patikra suderinta su kompiuteriu imituotais žaidėjais. Sukčiavimo ji gali ir nepastebėti, ypač jei partijų mažiau nei 30.",
  ],
  "screening.pending": [
    "Weighing the moves. Partijas done: {done} of {all}.",
    "Vertinami ėjimai. Patikrinta partijų: {done} iš {all}.",
  ],
  "screening.empty": [
    "Four people have finished no partija at the club’s tables in these days.",
    "Šiomis dienomis prie klubo stalų nebaigta nė viena keturių žmonių partija.",
  ],
  "screening.count": ["Partijas screened: {partijas}.", "Patikrinta partijų: {partijas}."],
  "screening.left.out": [
    "Older ones left out: {left_out}. Choose earlier days to see those.",
    "Neįtraukta senesnių: {left_out}. Norėdami jas patikrinti, pasirinkite ankstesnes dienas.",
  ],
  "screening.nothing": ["Nothing stands out.", "Nieko neįprasto nepastebėta."],
  "screening.flag": ["Worth a look", "Verta peržiūrėti"],
  "screening.and": ["and", "ir"],
  "screening.spare": [
    "Their choices favour each other over the other two more than honest play usually does.",
    "Jų ėjimai vienas kitam palankesni nei kitiems dviem žaidėjams – labiau, nei įprasta sąžiningame žaidime.",
  ],
  "screening.sees": [
    "This player’s choices suit the hidden cards better than honest play usually does.",
    "Šio žaidėjo ėjimai prie nematomų kortų tinka geriau, nei įprasta sąžiningame žaidime.",
  ],
  "screening.chance": ["Partijas: {partijas}. p-value: {p}.", "Partijų: {partijas}. p reikšmė: {p}."],
  "screening.moves": ["The moves that weigh most", "Svariausi ėjimai"],
  "screening.spare.points": [
    "In brackets: how many more points the move gave the partner than the other two.",
    "Skliaustuose – kiek daugiau taškų ėjimas davė porininkui nei kitiems dviem.",
  ],
  "screening.sees.points": [
    "In brackets: how many points better the move was than it could have seemed to the player.",
    "Skliaustuose – keliais taškais ėjimas buvo geresnis, nei galėjo atrodyti žaidėjui.",
  ],
  "screening.place": [
    "Partija {partija}, deal {deal}, turn {turn}",
    "Partija {partija}, {deal} žaidimas, {turn} ėjimas",
  ],
  "screening.voids": ["Missed first moves", "Praleisti pirmieji ėjimai"],
  "screening.voids.lead": [
    "A missed first move voids a partija with a stake. One can stay away from a bad hand, or sit down last while the others are not looking.",
    "Praleidus pirmąjį ėjimą, partija iš pinigų anuliuojama. Taip galima išsisukti gavus prastas kortas arba atsisėsti paskutiniam, kai kiti nežiūri.",
  ],
  "screening.voids.counts": [
    "Missed their own: {absent}. Sat down last, and another missed it: {started}.",
    "Praleido savo ėjimą: {absent}. Pradėjo partiją, o ėjimą praleido kitas: {started}.",
  ],
  "screening.all": ["Every pair and player", "Visos poros ir žaidėjai"],
  "screening.who": ["Who", "Kas"],
  "screening.p": ["p-value", "p reikšmė"],
};
