// A club: founding and joining it, its members, settings and standings.

export const CLUBS = {
  club: ["Club", "Klubas"],
  "club.tab.tables": ["Tables", "Stalai"],
  "club.tab.sheets": ["Paper sheets", "Popieriniai lapai"],
  "club.tab.standings": ["Standings", "Įskaita"],
  "club.tab.members": ["Members", "Nariai"],
  "club.tab.account": ["My account", "Mano sąskaita"],
  "club.tab.money": ["Money", "Pinigai"],
  "club.tab.arbiter": ["Disputes", "Ginčai"],
  "club.tab.auditor": ["Books", "Apskaita"],
  "club.tab.settings": ["Settings", "Nustatymai"],
  "club.suspended": [
    "You are suspended: you can see the standings and your account, but cannot play here.",
    "Jūsų narystė sustabdyta: matote įskaitą ir savo sąskaitą, bet žaisti čia negalite.",
  ],
};
