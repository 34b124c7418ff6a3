// The text of the rules page. Table cells are parted by "|".

/** @typedef {{title: string[], cards?: string, paragraphs: string[][], table?: string[][]}} Section */

/** @type {Section[]} */
export const RULES = [
  {
    title: ["Cards and dealing", "Kortos ir dalijimas"],
    cards: "AH KH QH JH TH 9H 8H 7H",
    paragraphs: [
      [
        "Four people play a partija of twelve deals with 32 cards. In every suit the ace is highest, then king, queen, jack, ten, nine, eight and seven. The first eight deals hand out penalty points; the last four hand out rewards.",
        "Partiją sudaro dvylika žaidimų; žaidžia keturiese, 32 kortomis. Kiekvienos rūšies – pikų, čirvų, būgnų ir kryžių – aukščiausia korta yra tūzas, po jo karalius, dama, berniukas, dešimtakė, devynakė, aštuonakė ir septynakė. Pirmuose aštuoniuose žaidimuose renkami baudos taškai, paskutiniuose keturiuose – atlygio taškai.",
      ],
      [
        "A lot picks the first dealer, and the deal then passes to the left. The player on the dealer’s right cuts. Everyone gets three cards, three more, then two, and the player on the dealer’s left begins.",
        "Pirmasis dalytojas renkamas burtais, toliau dalijama paeiliui pagal laikrodžio rodyklę. Kaladę perkelia dalytojo kaimynas iš dešinės. Kiekvienas gauna tris kortas, dar tris ir dvi. Pradeda dalytojo kaimynas iš kairės.",
      ],
    ],
  },
  {
    title: ["Deals 1 to 6: what not to take", "1–6 žaidimai: ko neimti"],
    paragraphs: [
      [
        "A trick is one card from each player. Play the suit that was led if you have it, and any card if not. The highest card of that suit takes the trick and leads the next. You never have to beat a card, may lead hearts at any time, and need not discard the king.",
        "Kirtis – tai keturios kortos, po vieną nuo kiekvieno žaidėjo. Reikia dėti tos rūšies kortą, kuria išeita, o jos neturint – bet kurią. Kirtį ima aukščiausia tos rūšies korta, ir jį paėmęs eina pirmas. Kirsti neprivaloma, čirvais galima eiti bet kada, o kingo numesti niekas neverčia.",
      ],
      [
        "In deals 1 to 4 the price doubles, once, if any player took none. Whoever takes them all gets +8 instead, and the others 0. Deal 6 ends with the trick that holds the king.",
        "Jei 1–4 žaidime bent vienas žaidėjas nepaima nieko, už ką baudžiama, bauda dvigubėja (tik vieną kartą). Surinkęs viską vietoj baudos gauna +8, o kiti – po 0. Šeštas žaidimas baigiasi kirčiu, kuriame yra kingas.",
      ],
    ],
    table: [
      ["Avoid|Each|Doubled|All", "Neimti|Už vieną|Dvigubai|Už visus"],
      ["1. Tricks|−1|−2|+8", "1. Kirčių|−1|−2|+8"],
      ["2. Hearts|−1|−2|+8", "2. Čirvų|−1|−2|+8"],
      ["3. Kings and jacks|−1|−2|+8", "3. Karalių ir berniukų|−1|−2|+8"],
      ["4. Queens|−2|−4|+8", "4. Damų|−2|−4|+8"],
      ["5. The last two tricks|−4||", "5. Dviejų paskutinių kirčių|−4||"],
      ["6. The king of hearts|−8||", "6. Kingo – čirvų karaliaus|−8||"],
    ],
  },
  {
    title: ["Deal 7: the count", "7 žaidimas: skaičiavimas"],
    cards: "AS KD JC",
    paragraphs: [
      [
        "There are no tricks. Each in turn lays any card, and their pips are added up: ace 11, ten 10, king 4, queen 3, jack 2, the others nothing. The three cards above count 11, 15, 17.",
        "Kirčių nėra. Žaidėjai paeiliui deda po bet kurią kortą, o jų akys sumuojamos: tūzas 11, dešimtakė 10, karalius 4, dama 3, berniukas 2, kitos – 0. Dedant šias tris kortas skaičiuojama: 11, 15, 17.",
      ],
      [
        "The card that reaches or passes 25 costs its player 1 point, 50 costs 3, 75 costs 5 and 100 costs 7. At 100 the deal is over.",
        "Kieno korta pasiekia ar peržengia 25, tas gauna 1 baudos tašką, už 50 – 3, už 75 – 5, už 100 – 7. Pasiekus 100 žaidimas baigiasi.",
      ],
    ],
  },
  {
    title: ["Deal 8: the rows", "8 žaidimas: eilės"],
    cards: "9C TC JC QC KC",
    paragraphs: [
      [
        "A jack opens its suit’s row, which then grows a card at a time: up to the ace on one side, down to the seven on the other. On your turn lay a jack or extend a row. Pass only if you can do neither. When three players are out of cards, the fourth gets −8.",
        "Kiekvienos rūšies eilę pradeda berniukas, toliau ji ilginama po vieną kortą: į vieną pusę iki tūzo, į kitą – iki septynakės. Savo ėjimu dedate berniuką arba pratęsiate eilę. „Toliau!“ sakoma tik neturint ką dėti. Kai trys žaidėjai išdeda visas kortas, ketvirtasis gauna −8.",
      ],
      [
        "To pass while you could lay a card, even a jack, is a false pass: the deal ends there, and the −8 is yours.",
        "Kas pasako „Toliau!“ turėdamas ką dėti, kad ir berniuką, tas iškart baigia žaidimą ir pats gauna −8.",
      ],
    ],
  },
  {
    title: ["Deals 9 to 12: trumps", "9–12 žaidimai: koziriai"],
    cards: "7C KD KS",
    paragraphs: [
      [
        "Every trick brings +3. Follow suit; without the suit you must play a trump, though never a higher one; with neither, play any card. The highest trump takes the trick, or else the highest card of the suit led.",
        "Už kiekvieną kirtį skiriama +3. Reikia dėti tos pačios rūšies kortą, jos neturint – kozirį (nebūtinai aukštesnį), o neturint ir jo – bet kurią. Kirtį ima aukščiausias koziris, o jei kozirių nėra – aukščiausia tos rūšies, kuria išeita, korta.",
      ],
      [
        "The chooser, on the dealer’s left, looks at their first three cards and makes one of three requests. Their next three cards may be turned up one by one for all to see, and stay in their hand. Of equal cards the earlier decides, so the three above make diamonds trump.",
        "Kozirio rinkėjas – dalytojo kaimynas iš kairės – pažiūri pirmąsias tris savo kortas ir pasirenka vieną iš trijų būdų. Kitos trys jo kortos gali būti po vieną atverčiamos visiems; jos lieka jam. Iš vienodų kortų lemia atversta anksčiau, tad pagal šias tris koziris būtų būgnai.",
      ],
    ],
    table: [
      ["Request|The trump is", "Būdas|Koziris"],
      [
        "Name the trump|the suit named; nothing is turned",
        "Paskelbti kozirį|paskelbta rūšis; niekas neverčiama",
      ],
      [
        "Turn for a suit|that suit, as soon as it shows; if it does not, the suit of the highest card",
        "Versti iki rūšies|ta rūšis, vos tik atsiverčia; jei neatsiverčia – aukščiausios kortos rūšis",
      ],
      [
        "Turn for the highest|the suit of the highest card; an ace stops the turning",
        "Versti aukščiausią|aukščiausios kortos rūšis; atvertus tūzą toliau neverčiama",
      ],
    ],
  },
  {
    title: ["House rules and the clock", "Stalo taisyklės ir laikrodis"],
    paragraphs: [
      [
        "A table may agree that the last trick of deals 1 to 4 and 6 costs one more point. That point is never doubled, taking all cancels it, and deal 6 is then played to the end. A table may also have false passes refused rather than punished.",
        "Galima susitarti, kad už paskutinį 1–4 ir 6 žaidimų kirtį skiriamas dar vienas baudos taškas. Jis nedvigubinamas, kam nors surinkus viską neskiriamas, o šeštas žaidimas tada žaidžiamas iki galo. Taip pat galima susitarti, kad neteisėtas „Toliau!“ ne baudžiamas, o tiesiog nepriimamas.",
      ],
      [
        "When your time and reserve run out, the clock plays your lowest legal card, passes if it must, cuts at 16, or asks to turn for the highest.",
        "Pasibaigus ėjimo laikui ir atsargai, už jus eina laikrodis: deda žemiausią leistiną kortą, neturėdamas ką dėti sako „Toliau!“, perkelia ties 16 korta arba prašo versti aukščiausią.",
      ],
    ],
  },
  {
    title: ["Leaving a table", "Pasitraukimas"],
    paragraphs: [
      [
        "You may step away at any time. The others may play on without you once the clock has made your latest move or, with no clock, after two minutes of your turn. Until you come back the server moves for you: as the clock would if there is a stake, and as a bot would if not.",
        "Pasitraukti galite bet kada. Kiti gali jūsų nebelaukti, jei paskutinį jūsų ėjimą atliko laikrodis, o žaidžiant be laikrodžio – jei neinate dvi minutes. Kol negrįšite, už jus eis serveris: žaidžiant iš pinigų – kaip laikrodis, kitaip – kaip botas.",
      ],
      [
        "When everyone has stepped away, play pauses. Once somebody is back, the others are told, and have ten minutes to return. Until then nothing moves, and nobody can end the partija. With a stake, the server never makes anybody’s first move: the partija is void instead.",
        "Pasitraukus visiems, daroma pertrauka. Kam nors grįžus, kitiems pranešama, ir jie turi dešimt minučių sugrįžti. Iki tol niekas neina ir negali baigti partijos. Žaidžiant iš pinigų, pirmojo ėjimo serveris už žaidėją niekada neatlieka – tada partija anuliuojama.",
      ],
      [
        "A partija ends early when everyone who is at the table votes for it, or after 14 days without a move. It is settled on the deals scored so far. Leaving escapes no loss: you pay or win by your total, and if you are away at the end you are rated last.",
        "Partija baigiama anksčiau, jei už tai balsuoja visi likę prie stalo arba jei 14 dienų niekas neina. Atsiskaitoma už baigtus žaidimus. Pasitraukus pralaimėjimo neišvengiama: atsiskaitoma pagal surinktus taškus, o iki pabaigos negrįžus reitingui įskaitoma paskutinė vieta.",
      ],
    ],
  },
  {
    title: ["Settlement", "Atsiskaitymas"],
    paragraphs: [
      [
        "The highest total wins; equal totals share the place. Your result is the sum of the differences between your total and each of the other three. With a stake, each point of the result is worth that much. The four results add up to zero.",
        "Laimi surinkęs daugiausia taškų; surinkę po lygiai vietą dalijasi. Žaidėjo rezultatas – jo ir kiekvieno iš trijų varžovų taškų skirtumų suma. Žaidžiant iš pinigų, už kiekvieną rezultato tašką mokama sutarta suma. Keturių rezultatų suma visada lygi nuliui.",
      ],
    ],
    table: [
      ["|A|B|C|D", "|A|B|C|D"],
      ["Total|+16|−10|−3|+5", "Iš viso|+16|−10|−3|+5"],
      ["Result|+56|−48|−20|+12", "Rezultatas|+56|−48|−20|+12"],
    ],
  },
];
