// What moves were worth, and a player's luck.

export const ANALYSIS = {
  analysis: ["Analysis", "Analizė"],
  "analysis.about": [
    "See what every card was worth, and which moves cost the most.",
    "Pažiūrėkite, ko buvo verta kiekviena korta ir kurie ėjimai kainavo daugiausia.",
  ],
  "analysis.show": ["Show the analysis", "Rodyti analizę"],
  "analysis.hide": ["Hide the analysis", "Slėpti analizę"],
  "analysis.all": ["Analyse every deal", "Analizuoti visus žaidimus"],
  "analysis.working": ["Analysing deal {n}…", "Analizuojamas {n} žaidimas…"],
  "analysis.retry": ["Try again", "Bandyti dar kartą"],
  "analysis.done": ["Deals analysed: {n} of {all}.", "Išanalizuota žaidimų: {n} iš {all}."],
  "analysis.unscored": [
    "Only a deal that has been scored can be analysed.",
    "Analizuoti galima tik baigtą žaidimą.",
  ],
  "analysis.no.choice": ["There is no choice to weigh at this turn.", "Šiuo ėjimu nebuvo iš ko rinktis."],
  "analysis.other.seat": ["This is another player’s turn.", "Tai kito žaidėjo ėjimas."],
  "analysis.expected": ["expected", "tikėtina"],
  "analysis.sure": ["sure", "garantuota"],
  "analysis.made": ["the move made", "padarytas ėjimas"],
  "analysis.best": ["the best", "geriausias"],
  "analysis.cost": ["Cost: {cost}", "Kainavo: {cost}"],
  "analysis.free": ["Cost nothing", "Nieko nekainavo"],
  "analysis.key": [
    "Above: expected score. Below: sure score. ★ best; framed: played.",
    "Viršuje – tikėtini taškai, apačioje – garantuoti. ★ geriausias; rėmelyje – padarytas.",
  ],
  "analysis.figures": [
    "Both figures are the mover’s score for the deal. The expected one is the average over the ways in which the unseen cards could lie. The sure one is what the player could force with all cards open, against the other three together.",
    "Abu skaičiai – einančio žaidėjo taškai už šį žaidimą. Tikėtini taškai yra vidurkis pagal tai, kaip galėjo būti pasiskirsčiusios nematomos kortos. Garantuotus žaidėjas pasiektų matydamas visas kortas, net jei kiti trys žaistų prieš jį.",
  ],
  "analysis.graph": ["How the deal went", "Žaidimo eiga"],
  "analysis.graph.end": ["final score", "galutiniai taškai"],
  "analysis.graph.key": [
    "Each player’s expected score. A line falls straight down by what a move cost.",
    "Kiekvieno žaidėjo tikėtini taškai. Linija stačiai krinta tiek, kiek kainavo ėjimas.",
  ],
  "analysis.costliest": ["Costliest moves", "Brangiausi ėjimai"],
  "analysis.better": ["better:", "geriau:"],
  "analysis.none": ["No costly move.", "Brangių ėjimų nėra."],
  "clock.costs": ["What the clock’s moves cost", "Kiek kainavo laikrodžio ėjimai"],
  "clock.deals": [
    "Deals in which the clock moved, not yet analysed: {deals}.",
    "Dar neanalizuoti žaidimai, kuriuose ėjo laikrodis: {deals}.",
  ],
  "clock.work.out": ["Work out the cost", "Apskaičiuoti"],
  "clock.forced": [
    "The clock only cut, or made moves that left no choice. They cost nothing.",
    "Laikrodis tik perkėlė kortas arba ėjo, kai nebuvo iš ko rinktis. Tai nieko nekainavo.",
  ],
  "clock.nothing": [
    "There is nothing to give back: the cost is under half a point, or the score is high enough already.",
    "Grąžinti nėra ko: nuostolis mažesnis nei pusė taško arba taškų jau ir taip pakanka.",
  ],
  "clock.giving": [
    "Given back in whole points, up to the deal’s best score:",
    "Grąžinus sveikais taškais, neviršijant geriausio žaidimo rezultato:",
  ],
  "clock.offer": ["Preview this ruling", "Peržiūrėti tokį sprendimą"],
  "clock.grounds": [
    "The points that the clock’s moves cost are given back.",
    "Grąžinami taškai, kuriuos kainavo laikrodžio ėjimai.",
  ],
  "clock.money": [
    "A point is worth three stakes: one from each of the other players.",
    "Taškas vertas trigubo statymo: po vieną iš kiekvieno kito žaidėjo.",
  ],
  split: ["Cards and play", "Kortos ir žaidimas"],
  "split.result": ["Result", "Rezultatas"],
  "split.cards": ["From the cards", "Dėl kortų"],
  "split.play": ["From play", "Dėl ėjimų"],
  "split.key": [
    "Play is above zero if this player’s moves cost less than the opponents’ did. The rest is put down to the cards: what was dealt, and how it lay. Rulings are left out.",
    "Ėjimų dalis teigiama, jei šio žaidėjo ėjimai kainavo mažiau nei varžovų. Visa kita priskiriama kortoms: kokios teko ir kaip jos pasiskirstė. Teisėjo sprendimai neįskaičiuoti.",
  ],
  "split.done": ["Partijas analysed: {n} of {all}.", "Išanalizuota partijų: {n} iš {all}."],
  "split.more": ["Analyse a partija", "Analizuoti partiją"],
  luck: ["Were the deals fair?", "Ar kortos dalytos sąžiningai?"],
  "luck.over": ["Latest shuffled partijas counted: {n}.", "Įskaičiuota naujausių maišytų partijų: {n}."],
  "luck.usual": [
    "Nothing here is unusual: chance alone explains every count.",
    "Nieko neįprasto: visus skaičius paaiškina atsitiktinumas.",
  ],
  "luck.unusual": [
    "Something here is unusual. A fair shuffle does that to as many as one player in twenty, so it proves nothing. Each partija’s record lets you check its shuffle.",
    "Kai kas čia neįprasta. Sąžiningai maišant taip nutinka iki vieno žaidėjo iš dvidešimties, todėl tai nieko neįrodo. Maišymą galite patikrinti pagal kiekvienos partijos įrašą.",
  ],
  "luck.fair": [
    "A fair shuffle gives about {mean}, and by chance anything from {low} to {high}.",
    "Sąžiningai maišant tenka apie {mean}, o atsitiktinai – nuo {low} iki {high}.",
  ],
  "luck.counts": ["The cards dealt, beside a fair shuffle", "Gautos kortos, palyginti su sąžiningu maišymu"],
  "luck.within": ["Ordinary.", "Įprasta."],
  "luck.below": ["Unusually few.", "Neįprastai mažai."],
  "luck.above": ["Unusually many.", "Neįprastai daug."],
  "holding.high_in_penalties": [
    "Aces and kings in deals 1 to 6, where they hurt",
    "Tūzai ir karaliai 1–6 žaidimuose, kur jie kenkia",
  ],
  "holding.low_in_penalties": [
    "Sevens and eights in deals 1 to 6, where they help",
    "Septynakės ir aštuonakės 1–6 žaidimuose, kur jos padeda",
  ],
  "holding.hearts": ["Hearts in the deal of hearts", "Čirvai čirvų žaidime"],
  "holding.king": ["The king of hearts in its own deal", "Čirvų karalius kingo žaidime"],
  "holding.jacks_in_rows": ["Jacks in the rows", "Berniukai eilėse"],
  "holding.high_in_trumps": [
    "Aces and kings in the trump deals, where they help",
    "Tūzai ir karaliai kozirių žaidimuose, kur jie padeda",
  ],
};
