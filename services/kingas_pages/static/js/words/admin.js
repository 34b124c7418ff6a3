// The admin's page.

export const ADMIN = {
  doctor: ["The server’s health", "Serverio būklė"],
  "nav.admin": ["Server", "Serveris"],
  "doctor.well": ["Nothing is wrong.", "Viskas gerai."],
  "doctor.backed.up": [
    "The newest backup holds everything up to {time}.",
    "Naujausioje kopijoje yra viskas iki {time}.",
  ],
  "doctor.drilled": [
    "A backup was last restored and audited at {time}.",
    "Kopija paskutinį kartą atkurta ir patikrinta {time}.",
  ],
  "doctor.no_backup": [
    "No backup is made off this machine, or anywhere else. If its disk is lost, so are the books.",
    "Atsarginės kopijos nedaromos. Praradus diską dings ir apskaita.",
  ],
  "doctor.advice.no_backup": [
    "Set KINGAS_BACKUP_TO and KINGAS_BACKUP_PASSWORD, or run “sudo kingas install --backup-to REPOSITORY”.",
    "Nustatykite KINGAS_BACKUP_TO ir KINGAS_BACKUP_PASSWORD arba paleiskite „sudo kingas install --backup-to SAUGYKLA“.",
  ],
  "doctor.backup_beside": [
    "There is no backup off this machine: {about} would be lost with it.",
    "Už šio kompiuterio ribų kopijų nėra: {about} dingtų kartu su juo.",
  ],
  "doctor.advice.backup_beside": [
    "Name an S3 or SFTP repository in KINGAS_BACKUP_TO, or in “sudo kingas install --backup-to”.",
    "Nurodykite S3 arba SFTP saugyklą kintamajame KINGAS_BACKUP_TO arba komandoje „sudo kingas install --backup-to“.",
  ],
  "doctor.backup_failed": [
    "The last backup failed: {about}.",
    "Paskutinės kopijos padaryti nepavyko: {about}.",
  ],
  "doctor.advice.backup_failed": [
    "Mend that. The server tries again within five minutes.",
    "Pašalinkite priežastį. Serveris bandys vėl per penkias minutes.",
  ],
  "doctor.backup_old": ["Nothing has been backed up since {about}.", "Kopijų nedaryta nuo {about}."],
  "doctor.advice.backup_old": [
    "Restart the server, and read its log.",
    "Paleiskite serverį iš naujo ir peržiūrėkite jo žurnalą.",
  ],
  "doctor.drill_failed": [
    "The last drill failed, so the newest backup may not bring the books back: {about}.",
    "Paskutinis bandomasis atkūrimas nepavyko, tad naujausia kopija gali apskaitos negrąžinti: {about}.",
  ],
  "doctor.advice.drill_failed": [
    "Save a copy with “kingas backup”, run “kingas audit”, and then restart the server to repeat the drill.",
    "Išsaugokite kopiją su „kingas backup“, paleiskite „kingas audit“ ir paleiskite serverį iš naujo, kad bandymas būtų pakartotas.",
  ],
  "doctor.drill_overdue": [
    "No backup has been tried in a drill since {about}.",
    "Kopijos nebandyta atkurti nuo {about}.",
  ],
  "doctor.advice.drill_overdue": [
    "Restart the server, and read its log.",
    "Paleiskite serverį iš naujo ir peržiūrėkite jo žurnalą.",
  ],
  "doctor.disk_full": [
    "The disk is nearly full: {about} MB is free. On a full disk nobody can play.",
    "Diskas beveik pilnas: liko {about} MB. Jam prisipildžius žaisti nebus galima.",
  ],
  "doctor.advice.disk_full": [
    "Delete what is not needed, or make the disk larger.",
    "Ištrinkite, ko nereikia, arba padidinkite diską.",
  ],
  "doctor.no_certificate": [
    "There is no certificate for {about} yet, so browsers cannot connect.",
    "Vardas {about} dar neturi sertifikato, todėl naršyklės negali prisijungti.",
  ],
  "doctor.advice.no_certificate": [
    "See that the name points at this machine, and that ports 80 and 443 are open. caddy/server.log says more.",
    "Patikrinkite, ar vardas nukreiptas į šį kompiuterį ir ar atviri 80 ir 443 prievadai. Daugiau – faile caddy/server.log.",
  ],
  "doctor.certificate_expiring": [
    "The certificate expires at {about}, and should have been renewed by now.",
    "Sertifikatas galioja iki {about} ir jau turėjo būti atnaujintas.",
  ],
  "doctor.advice.certificate_expiring": [
    "See that the name points at this machine, and that ports 80 and 443 are open. caddy/server.log says more.",
    "Patikrinkite, ar vardas nukreiptas į šį kompiuterį ir ar atviri 80 ir 443 prievadai. Daugiau – faile caddy/server.log.",
  ],
  "doctor.clock_adrift": [
    "The clock is off by {about} seconds, so turns and periods are timed wrongly.",
    "Laikrodis klysta {about} s, todėl ėjimų ir laikotarpių laikas netikslus.",
  ],
  "doctor.advice.clock_adrift": [
    "Turn on time synchronisation: “sudo timedatectl set-ntp true”.",
    "Įjunkite laiko sinchronizavimą: „sudo timedatectl set-ntp true“.",
  ],
  "doctor.projection_stopped": [
    "The projection {about} has stopped at an event that it cannot apply.",
    "Projekcija {about} sustojo ties įvykiu, kurio negali pritaikyti.",
  ],
  "doctor.advice.projection_stopped": [
    "Read the server's log, upgrade Kingas, and run “kingas rebuild”.",
    "Peržiūrėkite serverio žurnalą, atnaujinkite Kingą ir paleiskite „kingas rebuild“.",
  ],
  "doctor.projection_behind": [
    "The projection {about} is behind, so lists and balances are out of date.",
    "Projekcija {about} atsilieka, todėl sąrašai ir likučiai pasenę.",
  ],
  "doctor.advice.projection_behind": [
    "Wait a minute. If it stays so, see whether the machine is overloaded, and restart the server.",
    "Palaukite minutę. Jei nepraeis, patikrinkite, ar kompiuteris neperkrautas, ir paleiskite serverį iš naujo.",
  ],
  "doctor.redis_down": [
    "Redis does not answer, so live updates are slow.",
    "Redis neatsako, todėl naujienos pasiekia lėčiau.",
  ],
  "doctor.advice.redis_down": ["Start it. Play goes on meanwhile.", "Paleiskite jį. Žaisti galima ir be jo."],
  "doctor.standby_missing": [
    "Postgres has no synchronous standby, so nothing can be saved.",
    "Postgres neturi sinchroninės kopijos, todėl nieko negalima įrašyti.",
  ],
  "doctor.advice.standby_missing": ["Start a standby.", "Paleiskite atsarginį Postgres serverį."],
  "doctor.restart_needed": [
    "A newer release of {about} has been downloaded.",
    "Atsisiųsta naujesnė laida: {about}.",
  ],
  "doctor.advice.restart_needed": [
    "Restart the server to use it.",
    "Paleiskite serverį iš naujo, kad ji būtų naudojama.",
  ],
};
