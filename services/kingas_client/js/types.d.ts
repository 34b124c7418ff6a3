// Made from /openapi.json by `python -m tests.pages.generate`. Do not edit.
// biome-ignore-all format: one line for each member keeps the changes small.

/** A union on which a member of any choice can be read, as in `move.card`. */
type OneOf<T, All = T> = T extends unknown ? T & { [K in Exclude<Keys<All>, keyof T>]?: undefined } : never;
type Keys<T> = T extends unknown ? keyof T : never;

/** A method for each route. A list has two: `list…` gives one page, and `all…` every item. */
export interface Methods {
  /** A frontend's players: those whom it signed up, and those who linked it with a code. */
  listPlayers(options?: { after?: string | null; limit?: number | null }): Promise<FrontendPlayerPage>;
  allPlayers(options?: { after?: string | null; limit?: number | null }): Promise<FrontendPlayer[]>;
  /** Sign up. For a frontend, a known `external_id` gives 200, the same player and a new token. */
  createPlayer(body: NewPlayer): Promise<PlayerToken>;
  /** Whose token this is. */
  getMe(): Promise<Me>;
  /** A player's name, rating and statistics. */
  getPlayer(id: string): Promise<Player>;
  /** Erase a player's name, credentials, tokens and texts, and cancel their open tables. Log and money stay. */
  erasePlayer(id: string, options?: { force?: boolean | null }): Promise<null>;
  /** A token for another device. */
  createToken(id: string): Promise<PlayerToken>;
  /** Revoke all of a player's tokens, and close their streams. A linked frontend revokes only those that it got. */
  revokeTokens(id: string): Promise<null>;
  /** Exchange a login and password, a link code or a passkey's answer for a new token. */
  signIn(body?: NewSignIn): Promise<PlayerToken>;
  /** Set or change your login and password. Your devices stay signed in, unless a club made the account. A token that is fresh from a passkey, or from an admin's link code, needs no `old_password`. If a club made the account, its first password or passkey ends every other token and code, and what its frontends were allowed. */
  setPassword(id: string, body: NewPassword): Promise<null>;
  /** A code that signs the player in once, within ten minutes. An admin's is recorded, and the player sees it. */
  createLinkCode(id: string, body?: NewLinkCode): Promise<LinkCode>;
  /** Where this server's passkeys work, and the key of its pushes. */
  getSite(): Promise<Site>;
  /** Options for `navigator.credentials.get`. Give its answer to `sign_in` within five minutes. */
  startPasskeySignIn(): Promise<PasskeyChallenge>;
  /** Options for `navigator.credentials.create`. Give its answer to `add_passkey` within five minutes. They are for `PublicKeyCredential.parseCreationOptionsFromJSON`, and the answer is the credential's `toJSON()`. The authenticator must verify its user, on a page of the origin that `get_site` gives, and not in another site's frame. */
  startPasskeyRegistration(id: string): Promise<PasskeyChallenge>;
  /** Register the passkey that the browser has made. */
  addPasskey(id: string, body: NewPasskey): Promise<Passkey>;
  /** Remove a passkey. Devices that signed in with it stay signed in. */
  removePasskey(id: string, passkey: string): Promise<null>;
  /** Your login, passkeys and frontends, and the link codes that others have issued for you. */
  getAccount(id: string): Promise<Account>;
  /** Change a player's name, in past partijas too. */
  renamePlayer(id: string, body: NewName): Promise<null>;
  /** Bind your token to a device's key, without which it then binds no money. A repeat changes nothing. */
  bindKey(body: NewDeviceKey): Promise<BoundKey>;
  /** One for each of the player's tokens. A linked frontend sees only those that it got. */
  listDevices(id: string, options?: { after?: string | null; limit?: number | null }): Promise<DevicePage>;
  allDevices(id: string, options?: { after?: string | null; limit?: number | null }): Promise<Device[]>;
  /** Revoke every token of yours but the one that you call with, and your unused link codes. */
  revokeOtherDevices(id: string): Promise<null>;
  /** Revoke one token, and close its streams. */
  revokeDevice(id: string, device: string): Promise<null>;
  /** Say what a frontend of yours may do. It holds for the tokens and streams that the frontend has, too. */
  allowFrontend(id: string, body: NewAllowances, options: { name: string }): Promise<null>;
  /** Take back all that a frontend is allowed, and revoke its tokens. It gets no more. */
  unlinkFrontend(id: string, options: { name: string }): Promise<null>;
  /** All that is kept about you, as one file. The moves of each partija are in its record. */
  downloadData(id: string): Promise<PlayerData>;
  /** The lobby, or with `player` a history: the partijas that the caller may read, newest first. */
  listPartijas(options?: { after?: string | null; limit?: number | null; club?: string | null; status?: PartijaStatus | null; player?: string | null; id?: string | null; name?: string | null; ended?: boolean | null; mine?: boolean | null; waiting_for?: string | null; opened_by?: string | null; without_invite?: boolean | null }): Promise<PartijaSummaryPage>;
  allPartijas(options?: { after?: string | null; limit?: number | null; club?: string | null; status?: PartijaStatus | null; player?: string | null; id?: string | null; name?: string | null; ended?: boolean | null; mine?: boolean | null; waiting_for?: string | null; opened_by?: string | null; without_invite?: boolean | null }): Promise<PartijaSummary[]>;
  /** Open a table. This seats nobody. */
  openPartija(body?: NewPartija, options?: { idempotencyKey?: string }): Promise<OpenedView>;
  /** The invite, for the opener and the seats. Whoever gives it learns the status, even once play has begun. */
  getInvitation(id: string, options?: { invite?: string | null }): Promise<Invitation>;
  /** The caller's view, never older than an acknowledged move. An invite shows a table that is still open. */
  getView(id: string, options?: { invite?: string | null }): Promise<View>;
  /** Cancel a table before play starts: its opener may, and an admin. */
  cancelPartija(id: string): Promise<null>;
  /** Sit down, by default in the lowest free seat; 200 if already seated. The fourth seat starts play. */
  takeSeat(id: string, body?: NewSeat): Promise<View>;
  /** The opener seats a bot. */
  seatBot(id: string, body?: NewBot, options?: { idempotencyKey?: string }): Promise<View>;
  /** Leave before play starts. The opener can also send a bot away. */
  leaveSeat(id: string, seat: SeatNumber): Promise<null>;
  /** Take your seat at a finished partija's rematch, which the first to ask opens. Gives the new table's view. */
  joinRematch(id: string, body?: NewRematch): Promise<View>;
  /** Make a move. The answer comes once it is durable, and sending the same move again is always safe. */
  makeMove(id: string, body: MoveRequest): Promise<MoveAnswer>;
  /** Have the server move for a seat: your own at any time, or another that the view lists as `markable`. */
  markAway(id: string, seat: SeatNumber): Promise<View>;
  /** Play your own seat again. At a paused table, the first one back starts ten minutes' notice to the others. */
  comeBack(id: string, seat: SeatNumber): Promise<null>;
  /** Vote to stop. The partija ends once every person who is not away has voted, or at once if an admin asks. */
  askToEnd(id: string, body?: NewSignature): Promise<View>;
  /** Take back your vote to stop. */
  withdrawVote(id: string): Promise<null>;
  /** The events after the seq given as `after`. One that dealt cards to the caller has them in `private`. */
  listEvents(id: string, options?: { after?: string | null; limit?: number | null }): Promise<EventPage>;
  allEvents(id: string, options?: { after?: string | null; limit?: number | null }): Promise<Event[]>;
  /** A ticket for `stream?ticket=`, since a browser's EventSource sends no header. It dies with its token. */
  createTicket(id: string): Promise<Ticket>;
  /** The notices of a player, or of all a frontend's players, oldest first. They are kept for 30 days, and a `your_turn` only for as long as it is true. */
  listNotices(options?: { after?: string | null; limit?: number | null }): Promise<NoticePage>;
  allNotices(options?: { after?: string | null; limit?: number | null }): Promise<Notice[]>;
  /** A ticket for `stream?ticket=`, since a browser's EventSource sends no header. It dies with its token. */
  createNoticeTicket(): Promise<Ticket>;
  /** The caller's open turns and what waits for their answer, up to 100 of each, and the latest 50 other notices. A notice of a payment or of changed credentials is listed until it has been seen, however old it is. */
  getInbox(): Promise<Inbox>;
  /** The news up to this cursor is no longer unread, on any of the player's devices. */
  markInboxSeen(body: NewInboxMark): Promise<null>;
  /** The frontend's webhooks, oldest first. */
  listWebhooks(options?: { after?: string | null; limit?: number | null }): Promise<WebhookPage>;
  allWebhooks(options?: { after?: string | null; limit?: number | null }): Promise<Webhook[]>;
  /** Have each `Notice` of the frontend's players posted to a URL, signed as Standard Webhooks lays down. It starts with the turns that are open, and `webhook-id` is the notice's `id`. Up to 16 requests are under way at once, and the next ones wait for the slowest. Anything but 2xx within 15 seconds fails, and so does a redirect. A failure is tried again after about 1, 3, 9… seconds, and then hourly, for a day. A `your_turn` that is no longer true is dropped. 429, or `Retry-After` on any failure, pauses the whole webhook for up to a day. 410 stops it. Each request goes to the very address that was checked, and never through a proxy. Certificates are checked against the system's, or those in `SSL_CERT_FILE`. */
  createWebhook(body: NewWebhook): Promise<WebhookSecret>;
  /** Stop a webhook's deliveries, and forget its failures. */
  deleteWebhook(id: string): Promise<null>;
  /** A new secret. For a day, deliveries carry a signature by the old one as well. */
  replaceWebhookSecret(id: string): Promise<WebhookSecret>;
  /** The notices whose last attempt failed, oldest first. */
  listWebhookFailures(id: string, options?: { after?: string | null; limit?: number | null }): Promise<FailedDeliveryPage>;
  allWebhookFailures(id: string, options?: { after?: string | null; limit?: number | null }): Promise<FailedDelivery[]>;
  /** Send a notice again in a moment, under the same id. This also resumes a webhook that is stopped or paused. */
  retryDelivery(id: string, notice: string): Promise<null>;
  /** Where the player's notices are pushed, oldest first. */
  listPushSubscriptions(id: string, options?: { after?: string | null; limit?: number | null }): Promise<PushSubscriptionPage>;
  allPushSubscriptions(id: string, options?: { after?: string | null; limit?: number | null }): Promise<PushSubscription[]>;
  /** Have the notices that need the player pushed to this device, until it is signed out. Subscribe in the browser with the `push_key` of `get_site`. Past 20 subscriptions, the oldest ends. The payload is the `Notice`. Turns, sheets, money, disputes, voids, absences and changed credentials are pushed, and a newer turn at a table replaces the last. A message is kept until its deadline, or else for a week. Retries are those of a webhook, and a 404 or a 410 from the push service ends the subscription. */
  subscribeToPush(id: string, body: NewPushSubscription): Promise<PushSubscription>;
  /** End a push subscription. */
  unsubscribeFromPush(id: string, subscription: string): Promise<null>;
  /** The score sheet, rulings included. */
  getScoreboard(id: string): Promise<Scoreboard>;
  /** Over finished, shuffled partijas without bots. Every figure follows rulings. A `club` may take a period. A rating is the mean less three deviations in Weng and Lin's Bradley-Terry model with full pairing, over the places by total. Its parameters are mu 25, sigma 25/3, beta 25/6 and tau 25/300. */
  getLeaderboard(options?: { after?: string | null; limit?: number | null; club?: string | null; by?: LeaderboardOrder | null; since?: string | null; before?: string | null }): Promise<RankingPage>;
  allLeaderboard(options?: { after?: string | null; limit?: number | null; club?: string | null; by?: LeaderboardOrder | null; since?: string | null; before?: string | null }): Promise<Ranking[]>;
  /** A frame for each turn. A scored deal shows all hands, or with `seat` just what that seat saw. */
  listFrames(id: string, options?: { after?: string | null; limit?: number | null; deal?: number | null; seat?: SeatNumber | null }): Promise<FramePage>;
  allFrames(id: string, options?: { after?: string | null; limit?: number | null; deal?: number | null; seat?: SeatNumber | null }): Promise<Frame[]>;
  /** The table at one turn, and what happened next. */
  getFrame(id: string, turn: number, options?: { seat?: SeatNumber | null }): Promise<Frame>;
  /** A scored deal: the hands, and where each point came from. */
  getDeal(id: string, number: number): Promise<ScoredDeal>;
  /** Two figures for every legal move of a scored deal. The first request waits while they are worked out. */
  getAnalysis(id: string, number: number): Promise<Analysis>;
  /** Over the shuffled ones among the player's 30 latest finished partijas that the caller may read. */
  getLuck(id: string, options?: { club?: string | null }): Promise<Luck>;
  /** A signed receipt for the newest event. Keep it: no rewritten history can match it. */
  getReceipt(id: string): Promise<Receipt>;
  /** One file that is enough to check the partija with no server. */
  getRecord(id: string): Promise<PartijaRecord>;
  /** Every public key that has signed here, oldest first. */
  listSigningKeys(options?: { after?: string | null; limit?: number | null }): Promise<SigningKeyPage>;
  allSigningKeys(options?: { after?: string | null; limit?: number | null }): Promise<SigningKey[]>;
  /** A seat disputes a scored deal until `contestable_until`; an arbiter any deal, at any time. Play goes on. */
  openDispute(id: string, body: NewDispute, options?: { idempotencyKey?: string }): Promise<Dispute>;
  /** Oldest first: all of them for staff and a club's officers, and for others those of their own partijas. */
  listDisputes(options?: { after?: string | null; limit?: number | null; club?: string | null; status?: DisputeStatus | null; partija?: string | null }): Promise<DisputePage>;
  allDisputes(options?: { after?: string | null; limit?: number | null; club?: string | null; status?: DisputeStatus | null; partija?: string | null }): Promise<Dispute[]>;
  /** One dispute, readable as soon as it is opened. */
  getDispute(id: string): Promise<Dispute>;
  /** Take back a dispute that you opened. It stays in the log, and needs no ruling. */
  withdrawDispute(id: string): Promise<null>;
  /** Rule on a dispute. With `preview` the answer is 200, and nothing is stored. */
  ruleOnDispute(id: string, body: NewRuling, options?: { preview?: boolean | null; idempotencyKey?: string }): Promise<RulingAnswer>;
  /** Accept a club's arbiter who was appointed after the partija began. They may rule once all its players have. */
  acceptArbiter(id: string, body: NewAcceptance, options?: { idempotencyKey?: string }): Promise<Dispute>;
  /** Add a statement to your open dispute, or answer another's. The other seats see it once play is over. */
  addRemark(id: string, body: NewRemark, options?: { idempotencyKey?: string }): Promise<Dispute>;
  /** Take back your remark while the dispute is open. Only you and staff can then read it. */
  withdrawRemark(id: string, number: number): Promise<null>;
  /** Oldest first. A player gets those that post to their account. `format` exports all that match. An export from a ledger that is behind has the header `Kingas-Behind-S`, and `-incomplete` in its name. */
  listLedgerEntries(options?: { after?: string | null; limit?: number | null; club?: string | null; player?: string | null; before?: string | null; partija?: string | null; since?: string | null; format?: "csv" | "hledger" | "json" | null; locale?: "en" | "lt" | null; time_zone?: string | null; totals?: boolean | null }): Promise<LedgerEntryPage>;
  allLedgerEntries(options?: { after?: string | null; limit?: number | null; club?: string | null; player?: string | null; before?: string | null; partija?: string | null; since?: string | null; format?: "csv" | "hledger" | "json" | null; locale?: "en" | "lt" | null; time_zone?: string | null; totals?: boolean | null }): Promise<LedgerEntry[]>;
  /** One for each account and currency that has a posting: now, or `before` a moment. */
  listBalances(options?: { after?: string | null; limit?: number | null; club?: string | null; player?: string | null; before?: string | null; time_zone?: string | null }): Promise<AccountBalancePage>;
  allBalances(options?: { after?: string | null; limit?: number | null; club?: string | null; player?: string | null; before?: string | null; time_zone?: string | null }): Promise<AccountBalance[]>;
  /** Each account's opening, change and closing in a period. The period's entries add up to the change. */
  listPeriodTotals(options?: { after?: string | null; limit?: number | null; club?: string | null; player?: string | null; since?: string | null; before?: string | null; time_zone?: string | null }): Promise<PeriodBalancePage>;
  allPeriodTotals(options?: { after?: string | null; limit?: number | null; club?: string | null; player?: string | null; since?: string | null; before?: string | null; time_zone?: string | null }): Promise<PeriodBalance[]>;
  /** The payments that would clear every debt. A player gets those that they would make or receive. Unless a club has chosen otherwise, nobody pays a person more than they owe that person. */
  listTransfers(options?: { after?: string | null; limit?: number | null; club?: string | null }): Promise<SuggestedTransferPage>;
  allTransfers(options?: { after?: string | null; limit?: number | null; club?: string | null }): Promise<SuggestedTransfer[]>;
  /** The partijas, sheets and payments that make up what one account should pay another. */
  explainTransfer(payer: string, payee: string, currency: string, options?: { club?: string | null }): Promise<DebtParts>;
  /** A signed receipt for the ledger's newest entry. Keep it for `kingas audit --since`. The header `Kingas-Behind-S` says if the ledger is behind. */
  getCheckpoint(options?: { club?: string | null }): Promise<Receipt>;
  /** The currencies that a stake or a payment may be in. */
  listCurrencies(options?: { after?: string | null; limit?: number | null }): Promise<CurrencyPage>;
  allCurrencies(options?: { after?: string | null; limit?: number | null }): Promise<Currency[]>;
  /** Every staked partija and every payment, or the one with this `id`, straight from the event store. */
  listLedgerSources(options?: { after?: string | null; limit?: number | null; club?: string | null; id?: string | null; changed_after?: number | null }): Promise<LedgerSourcePage>;
  allLedgerSources(options?: { after?: string | null; limit?: number | null; club?: string | null; id?: string | null; changed_after?: number | null }): Promise<LedgerSource[]>;
  /** The records of several of the book's partijas, far more cheaply than one by one. It leaves out a partija that is not settled, or has the text of a dispute. Ask for that one's own record. */
  getSettledRecords(options?: { club?: string | null; ids?: string | null }): Promise<SettledRecords>;
  /** Whose these `ids` are: players' or staff keys'. Without them, the book's own keys, revoked ones too. With `club` it knows the club's members and keys, and the server's admins and arbiters. */
  listActors(options?: { after?: string | null; limit?: number | null; club?: string | null; ids?: string | null }): Promise<ActorPage>;
  allActors(options?: { after?: string | null; limit?: number | null; club?: string | null; ids?: string | null }): Promise<Actor[]>;
  /** Who was given a way into whose account by an admin. With `club`: into a member's, also by an owner. */
  listIssuedLinkCodes(options?: { after?: string | null; limit?: number | null; club?: string | null }): Promise<IssuedLinkCodePage>;
  allIssuedLinkCodes(options?: { after?: string | null; limit?: number | null; club?: string | null }): Promise<IssuedLinkCode[]>;
  /** The club's own stream, from which an audit learns who held which role, and when. */
  listClubEvents(id: string, options?: { after?: string | null; limit?: number | null }): Promise<ClubEventPage>;
  allClubEvents(id: string, options?: { after?: string | null; limit?: number | null }): Promise<object[]>;
  /** The record verified from the stored events, and held against the ledger. */
  auditOnePartija(id: string): Promise<PartijaAudit>;
  /** Shows that an entry is in the tree. */
  getInclusionProof(options: { club?: string | null; number: number; size: number }): Promise<TreeProof>;
  /** Shows that the tree begins with an earlier one. */
  getConsistencyProof(options: { club?: string | null; from: number; size: number }): Promise<TreeProof>;
  /** Oldest first by default, reversed ones too. A player gets their own. */
  listPayments(options?: { after?: string | null; limit?: number | null; club?: string | null; player?: string | null; order?: "newest" | "oldest" | null }): Promise<PaymentPage>;
  allPayments(options?: { after?: string | null; limit?: number | null; club?: string | null; player?: string | null; order?: "newest" | "oldest" | null }): Promise<Payment[]>;
  /** Record money that changed hands: the balance of `from` rises, and that of `to` falls. With `club` and a statement's `reference` it pays that transfer, or a part, and its payee may record it too. Without `club`, a payee may record up to what the payer owes them. */
  recordPayment(body: NewPayment, options?: { idempotencyKey?: string }): Promise<Payment>;
  /** For its payer, its payee, and those who may read all accounts. */
  getPayment(id: string): Promise<Payment>;
  /** The payee says that the money has come, and can no longer reverse it. A repeat changes nothing. */
  confirmPayment(id: string, body?: NewSignature): Promise<Payment>;
  /** Undo a payment with a new entry. The treasurer may, and so may its payee until they have confirmed it. */
  reversePayment(id: string, body: NewReversal, options?: { idempotencyKey?: string }): Promise<Payment>;
  /** The payer undoes the reversal of a payment that its payee had confirmed. Gives the new payment. */
  restorePayment(id: string, options?: { idempotencyKey?: string }): Promise<Payment>;
  /** The caller's clubs, or for staff all of them. */
  listClubs(options?: { after?: string | null; limit?: number | null; former?: boolean | null }): Promise<ClubPage>;
  allClubs(options?: { after?: string | null; limit?: number | null; former?: boolean | null }): Promise<Club[]>;
  /** Found a club, and become its owner. Others join with its `invite`. */
  createClub(body: NewClub, options?: { idempotencyKey?: string }): Promise<Club>;
  /** For its members, and for whoever has the `invite`. */
  getClub(id: string, options?: { invite?: string | null; former?: boolean | null }): Promise<Club>;
  /** For every member, newest first: changes of members, roles, settings, keys and IBANs, with who and when. */
  listClubHistory(id: string, options?: { after?: string | null; limit?: number | null }): Promise<ClubChangePage>;
  allClubHistory(id: string, options?: { after?: string | null; limit?: number | null }): Promise<ClubChange[]>;
  /** An owner renames the club. */
  renameClub(id: string, body: NewName): Promise<Club>;
  /** An owner makes a new invitation, and the old one stops working. */
  replaceInvite(id: string): Promise<Club>;
  /** An owner sets the default terms, the highest stake, and whom members pay. Open tables keep their terms. */
  changeClubSettings(id: string, body?: NewClubSettings): Promise<Club>;
  /** An owner names a period. */
  nameSeason(id: string, body: NewSeason, options?: { idempotencyKey?: string }): Promise<Season>;
  /** An owner takes a season's name away. Its partijas stay. */
  removeSeason(id: string, season: number): Promise<null>;
  /** What the standings are made of, oldest first. A date is midnight in the club's time zone. */
  listClubResults(id: string, options?: { after?: string | null; limit?: number | null; since?: string | null; before?: string | null }): Promise<ClubResultPage>;
  allClubResults(id: string, options?: { after?: string | null; limit?: number | null; since?: string | null; before?: string | null }): Promise<ClubResult[]>;
  /** In the order in which they first joined, with those who have left. */
  listMembers(id: string, options?: { after?: string | null; limit?: number | null }): Promise<ClubMemberPage>;
  allMembers(id: string, options?: { after?: string | null; limit?: number | null }): Promise<ClubMember[]>;
  /** Join with the `invite`; 200 if already a member. Or an owner adds a guest by `name`. */
  addMember(id: string, body?: NewMember, options?: { idempotencyKey?: string }): Promise<ClubMember>;
  /** An owner sets a member's roles. */
  changeRoles(id: string, player: string, body: NewRoles): Promise<ClubMember>;
  /** A member leaves, or an owner removes one. */
  removeMember(id: string, player: string, options?: { force?: boolean | null }): Promise<null>;
  /** A suspended member still sees the standings and their account, but cannot sit, open a table or use a role. */
  suspendMember(id: string, player: string): Promise<null>;
  /** An owner lifts a suspension. */
  liftSuspension(id: string, player: string): Promise<null>;
  /** The club's keys that have not been revoked, oldest first, with who made each. */
  listClubKeys(id: string, options?: { after?: string | null; limit?: number | null }): Promise<StaffKeyPage>;
  allClubKeys(id: string, options?: { after?: string | null; limit?: number | null }): Promise<StaffKey[]>;
  /** An owner makes a key. It and the tokens that it makes reach this club alone, and end with the role. */
  createClubKey(id: string, body: NewName): Promise<KeyToken>;
  /** An owner revokes one of the club's keys. */
  revokeClubKey(id: string, keyId: string): Promise<null>;
  /** For the club's officers: pairs and players whose play is worth a look. Ask again while any is `pending`. */
  getScreening(id: string, options?: { since?: string | null; before?: string | null }): Promise<ClubScreening>;
  /** Newest first. A sheet is `waiting` while it, or a proposal to change it, lacks a confirmation. */
  listSheets(id: string, options?: { after?: string | null; limit?: number | null; player?: string | null; status?: SheetStatus | null; waiting?: boolean | null }): Promise<SheetViewPage>;
  allSheets(id: string, options?: { after?: string | null; limit?: number | null; player?: string | null; status?: SheetStatus | null; waiting?: boolean | null }): Promise<SheetView[]>;
  /** A member enters a partija that was played with real cards. If they played in it, that confirms it for them. */
  enterSheet(id: string, body: NewSheet, options?: { idempotencyKey?: string }): Promise<SheetView>;
  /** The rows that a sheet may have, so that a score pad can check each as it is written. */
  getPossibleScores(id: string): Promise<PossibleScores>;
  /** A sheet as it stands, with who has confirmed it and how it has been changed. */
  getSheet(id: string): Promise<SheetView>;
  /** Confirm a sheet, or the proposal to change it; 200 if that was done already. The fourth settles and books it. */
  confirmSheet(id: string, body?: NewConfirmation, options?: { idempotencyKey?: string }): Promise<SheetView>;
  /** Say no to a pending sheet, which then waits to be corrected or to lapse. Or end the proposal to change one. */
  refuseSheet(id: string, body?: NewRefusal, options?: { idempotencyKey?: string }): Promise<SheetView>;
  /** All four then confirm anew. An arbiter who may rule on it corrects a settled sheet at once. */
  correctSheet(id: string, body: NewCorrection, options?: { idempotencyKey?: string }): Promise<SheetView>;
  /** At once if an arbiter who may rule asks, or the author before others confirm. A settled one takes all four. */
  voidSheet(id: string, body: NewVoid, options?: { idempotencyKey?: string }): Promise<SheetView>;
  /** It joins the club's other disputes, with the sheet's id as its `partija`, and is ruled on as they are. */
  disputeSheet(id: string, body: NewSheetDispute, options?: { idempotencyKey?: string }): Promise<Dispute>;
  /** Check the sheet's events, and hold them against the club's ledger. */
  auditSheet(id: string): Promise<PartijaAudit>;
  /** How the period since the last statement will be settled, and the sheets that a close would leave out. */
  getOpenPeriod(id: string): Promise<OpenPeriod>;
  /** Newest first, and at most 24 on a page. */
  listStatements(id: string, options?: { after?: string | null; limit?: number | null }): Promise<StatementPage>;
  allStatements(id: string, options?: { after?: string | null; limit?: number | null }): Promise<Statement[]>;
  /** The treasurer closes the books from the end of the last statement up to `before`. It cannot be undone. */
  closePeriod(id: string, body?: NewStatement, options?: { idempotencyKey?: string }): Promise<Statement>;
  /** Save the JSON for `kingas verify`. A member gets their own extract. */
  getStatement(id: string, options?: { format?: "csv" | "hledger" | "json" | "xlsx" | null; locale?: "en" | "lt" | null }): Promise<Statement>;
  /** A transfer with what makes it up, its payee's bank account, and a QR code for a banking app. */
  howToPay(id: string, reference: string): Promise<HowToPay>;
  /** The payee or the treasurer says that the money, or a part, has come. A reversal makes it unpaid again. */
  markTransferPaid(id: string, reference: string, body?: NewTransferPayment, options?: { idempotencyKey?: string }): Promise<Payment>;
  /** The payer says "I have paid". The payee is told, and no money moves until they mark it as paid. */
  reportTransferPaid(id: string, reference: string): Promise<StatementTransfer>;
  /** The player's own. */
  getBankAccount(id: string): Promise<BankAccount>;
  /** Whoever a statement tells to pay the player sees it, and so do that club's treasurer and auditor. */
  setBankAccount(id: string, body: NewBankAccount): Promise<BankAccount>;
  /** Erasing the player does this too. */
  removeBankAccount(id: string): Promise<null>;
  /** The account into which members pay `house`. */
  getClubBankAccount(id: string): Promise<BankAccount>;
  /** The treasurer says where members are to pay `house`. */
  setClubBankAccount(id: string, body: NewBankAccount): Promise<BankAccount>;
  /** Transfers to `house` then have no QR code. */
  removeClubBankAccount(id: string): Promise<null>;
  /** The body is the file: camt, CSV or XLSX, of at most 2 MiB and 5,000 rows. Nothing is booked or kept. */
  previewBankStatement(id: string, body: Blob, options?: { statement?: string | null; encoding?: string | null; decimal_mark?: "," | "." | null; date_order?: "dmy" | "mdy" | "ymd" | null; date_column?: string | null; amount_column?: string | null; direction_column?: string | null; debit_column?: string | null; credit_column?: string | null; currency_column?: string | null; name_column?: string | null; iban_column?: string | null; text_column?: string | null }): Promise<BankPreview>;
  /** The top of a bank file as cells, for a person to say which column is which. */
  readFirstRows(id: string, body: Blob, options?: { encoding?: string | null }): Promise<FirstRows>;
  /** Accept rows of a preview. Each is booked once, however often it is sent. */
  bookBankRows(id: string, body: NewBankBookings): Promise<BookedRows>;
  /** The keys that have not been revoked, oldest first. */
  listKeys(options?: { after?: string | null; limit?: number | null }): Promise<StaffKeyPage>;
  allKeys(options?: { after?: string | null; limit?: number | null }): Promise<StaffKey[]>;
  /** Make a key for a frontend, an arbiter, an auditor or an admin. */
  createKey(body: NewKey): Promise<KeyToken>;
  /** Revoke a key, and close its streams. */
  revokeKey(id: string): Promise<null>;
  /** What is wrong with this server, and what to do about it, as `kingas doctor` says it. */
  diagnose(): Promise<Diagnosis>;
}

/** The server's very bytes, as for a file to save. */
export interface Raw {
  listPlayers(options?: { after?: string | null; limit?: number | null }): Promise<Response>;
  getMe(): Promise<Response>;
  getPlayer(id: string): Promise<Response>;
  getSite(): Promise<Response>;
  getAccount(id: string): Promise<Response>;
  listDevices(id: string, options?: { after?: string | null; limit?: number | null }): Promise<Response>;
  downloadData(id: string): Promise<Response>;
  listPartijas(options?: { after?: string | null; limit?: number | null; club?: string | null; status?: PartijaStatus | null; player?: string | null; id?: string | null; name?: string | null; ended?: boolean | null; mine?: boolean | null; waiting_for?: string | null; opened_by?: string | null; without_invite?: boolean | null }): Promise<Response>;
  getInvitation(id: string, options?: { invite?: string | null }): Promise<Response>;
  getView(id: string, options?: { invite?: string | null }): Promise<Response>;
  listEvents(id: string, options?: { after?: string | null; limit?: number | null }): Promise<Response>;
  listNotices(options?: { after?: string | null; limit?: number | null }): Promise<Response>;
  getInbox(): Promise<Response>;
  listWebhooks(options?: { after?: string | null; limit?: number | null }): Promise<Response>;
  listWebhookFailures(id: string, options?: { after?: string | null; limit?: number | null }): Promise<Response>;
  listPushSubscriptions(id: string, options?: { after?: string | null; limit?: number | null }): Promise<Response>;
  getScoreboard(id: string): Promise<Response>;
  getLeaderboard(options?: { after?: string | null; limit?: number | null; club?: string | null; by?: LeaderboardOrder | null; since?: string | null; before?: string | null }): Promise<Response>;
  listFrames(id: string, options?: { after?: string | null; limit?: number | null; deal?: number | null; seat?: SeatNumber | null }): Promise<Response>;
  getFrame(id: string, turn: number, options?: { seat?: SeatNumber | null }): Promise<Response>;
  getDeal(id: string, number: number): Promise<Response>;
  getAnalysis(id: string, number: number): Promise<Response>;
  getLuck(id: string, options?: { club?: string | null }): Promise<Response>;
  getReceipt(id: string): Promise<Response>;
  getRecord(id: string): Promise<Response>;
  listSigningKeys(options?: { after?: string | null; limit?: number | null }): Promise<Response>;
  listDisputes(options?: { after?: string | null; limit?: number | null; club?: string | null; status?: DisputeStatus | null; partija?: string | null }): Promise<Response>;
  getDispute(id: string): Promise<Response>;
  listLedgerEntries(options?: { after?: string | null; limit?: number | null; club?: string | null; player?: string | null; before?: string | null; partija?: string | null; since?: string | null; format?: "csv" | "hledger" | "json" | null; locale?: "en" | "lt" | null; time_zone?: string | null; totals?: boolean | null }): Promise<Response>;
  listBalances(options?: { after?: string | null; limit?: number | null; club?: string | null; player?: string | null; before?: string | null; time_zone?: string | null }): Promise<Response>;
  listPeriodTotals(options?: { after?: string | null; limit?: number | null; club?: string | null; player?: string | null; since?: string | null; before?: string | null; time_zone?: string | null }): Promise<Response>;
  listTransfers(options?: { after?: string | null; limit?: number | null; club?: string | null }): Promise<Response>;
  explainTransfer(payer: string, payee: string, currency: string, options?: { club?: string | null }): Promise<Response>;
  getCheckpoint(options?: { club?: string | null }): Promise<Response>;
  listCurrencies(options?: { after?: string | null; limit?: number | null }): Promise<Response>;
  listLedgerSources(options?: { after?: string | null; limit?: number | null; club?: string | null; id?: string | null; changed_after?: number | null }): Promise<Response>;
  getSettledRecords(options?: { club?: string | null; ids?: string | null }): Promise<Response>;
  listActors(options?: { after?: string | null; limit?: number | null; club?: string | null; ids?: string | null }): Promise<Response>;
  listIssuedLinkCodes(options?: { after?: string | null; limit?: number | null; club?: string | null }): Promise<Response>;
  listClubEvents(id: string, options?: { after?: string | null; limit?: number | null }): Promise<Response>;
  auditOnePartija(id: string): Promise<Response>;
  getTreeHead(options?: { club?: string | null; size?: number | null }): Promise<Response>;
  getInclusionProof(options: { club?: string | null; number: number; size: number }): Promise<Response>;
  getConsistencyProof(options: { club?: string | null; from: number; size: number }): Promise<Response>;
  listPayments(options?: { after?: string | null; limit?: number | null; club?: string | null; player?: string | null; order?: "newest" | "oldest" | null }): Promise<Response>;
  getPayment(id: string): Promise<Response>;
  listClubs(options?: { after?: string | null; limit?: number | null; former?: boolean | null }): Promise<Response>;
  getClub(id: string, options?: { invite?: string | null; former?: boolean | null }): Promise<Response>;
  listClubHistory(id: string, options?: { after?: string | null; limit?: number | null }): Promise<Response>;
  listClubResults(id: string, options?: { after?: string | null; limit?: number | null; since?: string | null; before?: string | null }): Promise<Response>;
  listMembers(id: string, options?: { after?: string | null; limit?: number | null }): Promise<Response>;
  listClubKeys(id: string, options?: { after?: string | null; limit?: number | null }): Promise<Response>;
  getScreening(id: string, options?: { since?: string | null; before?: string | null }): Promise<Response>;
  listSheets(id: string, options?: { after?: string | null; limit?: number | null; player?: string | null; status?: SheetStatus | null; waiting?: boolean | null }): Promise<Response>;
  getPossibleScores(id: string): Promise<Response>;
  getSheet(id: string): Promise<Response>;
  auditSheet(id: string): Promise<Response>;
  getOpenPeriod(id: string): Promise<Response>;
  listStatements(id: string, options?: { after?: string | null; limit?: number | null }): Promise<Response>;
  getStatement(id: string, options?: { format?: "csv" | "hledger" | "json" | "xlsx" | null; locale?: "en" | "lt" | null }): Promise<Response>;
  howToPay(id: string, reference: string): Promise<Response>;
  getBankAccount(id: string): Promise<Response>;
  getClubBankAccount(id: string): Promise<Response>;
  listKeys(options?: { after?: string | null; limit?: number | null }): Promise<Response>;
  diagnose(): Promise<Response>;
}

/** `secured` says whether there is a way back in without any token. `recoveries` are newest first. */
export interface Account {
  id: string;
  name: string | null;
  secured: boolean;
  login: string | null;
  needs_old_password: boolean;
  passkeys: Passkey[];
  frontends: FrontendLink[];
  recoveries: Recovery[];
}

/** A positive `amount` is owed to the account. `entry` is the last entry in it. `contestable` is the part from partijas whose dispute window, or a dispute, is open now. */
export interface AccountBalance {
  account: string;
  currency: string;
  amount: number;
  contestable: number;
  entry: number;
  names: Names;
}

/** Pass `next` as `after` to get the next page. It is null on the last. `behind_s` is there only while the ledger is behind: what happened in the last so many seconds may be missing. */
export interface AccountBalancePage {
  items: AccountBalance[];
  next: string | null;
  behind_s?: number;
}

/** A player or a staff key. `name` is null for a player who has been erased. */
export interface Actor {
  id: string;
  role: Role;
  name: string | null;
  revoked: boolean;
}

/** Pass `next` as `after` to get the next page. It is null on the last. */
export interface ActorPage {
  items: Actor[];
  next: string | null;
}

/** A turn with a choice. `cost` is the best `expected` less that of the move made. */
export interface AnalysedMove {
  deal: number;
  turn: number;
  seat: SeatNumber;
  move: Move;
  by: Mover;
  cost: number;
  options: MoveOption[];
}

/** Every turn that had more than one legal move, in order. Cuts are left out. */
export interface Analysis {
  moves: AnalysedMove[];
}

/** A seat agrees that this arbiter may rule on the dispute, in place of any whom it accepted before. */
export interface ArbiterAcceptedData {
  dispute: string;
  deal: number;
  seat: SeatNumber;
  arbiter: string;
  via?: string | null;
}

export interface ArbiterAcceptedEvent {
  type: "arbiter_accepted";
  stream: string;
  seq: number;
  at: string;
  data: ArbiterAcceptedData;
  sealed: string | null;
  prev: string;
  hash: string;
}

/** Given packs in place of the shuffle, each with its top card first. */
export interface Arranged {
  first_dealer: SeatNumber;
  packs: Card[][];
}

export interface AuditCheck {
  name: "balances" | "chain" | "checkpoint" | "consent" | "ledger" | "ledger_chain" | "moves" | "outcomes" | "payment" | "receipt" | "sheet" | "shuffle" | "since" | "statement";
  ok: boolean;
  detail: string;
}

/** Both are null if none has been given. */
export interface BankAccount {
  iban: string | null;
  name: string | null;
}

/** A row to book. With a `reference` it pays that transfer. `key` is the row's, from the preview. */
export interface BankBooking {
  key: string;
  /** A player's id, or `house`. */
  from: string;
  /** A player's id, or `house`. */
  to: string;
  amount: number;
  paid_on: string;
  reference: string | null;
}

/** `payments` are those of the `statement` that was asked for. */
export interface BankPreview {
  rows: PreviewRow[];
  names: Names;
  payments: CheckedPayment[] | null;
}

/** `code` and `detail` say why a row was refused, as in a `Problem`. */
export interface BookedRow {
  key: string;
  status: "already_booked" | "booked" | "refused";
  payment: string | null;
  code: string | null;
  detail: string | null;
}

export interface BookedRows {
  rows: BookedRow[];
}

/** `id` is the token's owner. `now` is the server's time in seconds since 1970, by which requests are dated. */
export interface BoundKey {
  id: string;
  key: string;
  now: number;
}

/** Rank (A K Q J T 9 8 7), then suit. Read in any letter case, and a ten also as `10H`. */
export type Card = string;

/** In deal 7, `count` is the running count with this card. */
export interface CardPlayedData {
  card: Card;
  count?: number | null;
  via?: string | null;
  signed?: Signed | null;
  turn: number;
  seat: SeatNumber;
  by: Mover;
  deadline?: string | null;
  reserve_ms?: number | null;
}

export interface CardPlayedEvent {
  type: "card_played";
  stream: string;
  seq: number;
  at: string;
  data: CardPlayedData;
  sealed: string | null;
  prev: string;
  hash: string;
}

export interface CardsDealtData {
  deal: number;
  counts: number[];
}

export interface CardsDealtEvent {
  type: "cards_dealt";
  stream: string;
  seq: number;
  at: string;
  data: CardsDealtData;
  sealed: string | null;
  prev: string;
  hash: string;
  private?: PrivateCards;
  secret?: HandsSecret;
}

/** Points for or against a seat. `turn` is the penalty card's move, or else the move that decided it. */
export interface Charge {
  seat: SeatNumber;
  points: number;
  reason: ChargeReason;
  turn: number;
}

export type ChargeReason = "false_pass" | "heart" | "king" | "king_or_jack" | "last_out" | "last_trick" | "last_two" | "mark" | "queen" | "sweep" | "trick";

/** `row` is the one that bears the payment out, and null if the file has none. */
export interface CheckedPayment {
  payment: string;
  from: string;
  to: string;
  amount: number;
  row: number | null;
}

/** Seconds for each move, and each seat's reserve for the whole partija. */
export interface Clock {
  move_s: number;
  reserve_s: number;
}

/** After an outage, this move's time starts afresh, or the notice that ends a pause does. */
export interface ClockRestartedData {
  turn: number;
}

export interface ClockRestartedEvent {
  type: "clock_restarted";
  stream: string;
  seq: number;
  at: string;
  data: ClockRestartedData;
  sealed: string | null;
  prev: string;
  hash: string;
}

/** `roles` are those in which the caller may act, so an owner has all four. Only an owner sees `invite`. `status` is the caller's, and is null for staff and for one who has only the invitation. It is `left` only in answer to `former=true`. */
export interface Club {
  id: string;
  name: string | null;
  time_zone: string;
  currency: string;
  invite: string | null;
  roles: ClubRole[];
  status: MemberStatus | null;
  members: number;
  settings: ClubSettings;
  seasons: Season[];
}

/** One who `may_rule` held the role when the partija began, or is `accepted_by` the seats of all its players. */
export interface ClubArbiter {
  player: string;
  name: string | null;
  may_rule: boolean;
  accepted_by: SeatNumber[];
}

/** The table is a club's. It is the second event, appended together with the first. */
export interface ClubAssignedData {
  club: string;
}

export interface ClubAssignedEvent {
  type: "club_assigned";
  stream: string;
  seq: number;
  at: string;
  data: ClubAssignedData;
  sealed: string | null;
  prev: string;
  hash: string;
}

/** An event of a club, whose `type` is as in its log. The members that do not apply to the type are null. `by` made the change, `via` a frontend if they used one, and `player` is whom it is about. `name` is that of the club, a season or a key. A change of the club's own IBAN has no `player`. */
export interface ClubChange {
  seq: number;
  at: string;
  type: string;
  names: Names;
  by: string | null;
  via: string | null;
  player: string | null;
  roles: ClubRole[] | null;
  suspended: boolean | null;
  settings: ClubSettings | null;
  key: string | null;
  name: string | null;
}

/** Pass `next` as `after` to get the next page. It is null on the last. */
export interface ClubChangePage {
  items: ClubChange[];
  next: string | null;
}

/** Envelopes without their secrets. `receipt` is the server's signature on the last of them. */
export interface ClubEventPage {
  items: object[];
  next: string | null;
  receipt: Receipt;
}

/** A `guest` was added by name, and nobody has claimed the account yet. A suspension outlasts leaving, so one who has `left` may still be `suspended`. */
export interface ClubMember {
  player: string;
  name: string | null;
  roles: ClubRole[];
  status: MemberStatus;
  guest: boolean;
  joined_at: string;
  suspended: boolean;
}

/** Pass `next` as `after` to get the next page. It is null on the last. */
export interface ClubMemberPage {
  items: ClubMember[];
  next: string | null;
}

/** Pass `next` as `after` to get the next page. It is null on the last. */
export interface ClubPage {
  items: Club[];
  next: string | null;
}

/** A partija that counts in the club's standings, with its rulings. `at` is when it ended. */
export interface ClubResult {
  id: string;
  at: string;
  paper: boolean;
  players: string[];
  totals: number[];
  results: number[];
  names: Names;
}

/** Pass `next` as `after` to get the next page. It is null on the last. */
export interface ClubResultPage {
  items: ClubResult[];
  next: string | null;
}

export type ClubRole = "arbiter" | "auditor" | "owner" | "treasurer";

/** `pending` of the `partijas` are still to be weighed. Until none is, `pairs` and `players` are empty. `left_out` counts the period's older partijas, beyond the most that are screened at once. A flag means "worth a look", and is no proof. */
export interface ClubScreening {
  partijas: number;
  pending: number;
  left_out: number;
  pairs: ScreenedPair[];
  players: ScreenedPlayer[];
  voids: VoidCauser[];
  names: Names;
}

/** `highest_stake` is the most that a point may be worth, in minor units. With `requires_signatures`, a seat for a stake and a confirmation must be signed. It is absent unless true. */
export interface ClubSettings {
  default_terms: DefaultTerms;
  highest_stake: number | null;
  settles_with: SettlesWith;
  requires_signatures?: boolean;
}

/** What rulings changed in a partija or a sheet that an earlier statement had counted. */
export interface Correction {
  source: string;
  postings: Posting[];
}

export interface CountView {
  total: number;
  cards: LaidCard[];
}

/** A major unit is 10 to the power of `decimals` minor units. */
export interface Currency {
  code: string;
  decimals: number;
}

/** Pass `next` as `after` to get the next page. It is null on the last. */
export interface CurrencyPage {
  items: Currency[];
  next: string | null;
}

/** Move this many cards from the top of the pack to the bottom. */
export interface CutMove {
  type: "cut";
  at: number;
}

export interface DealScoredData {
  deal: number;
  scores: number[];
  charges: Charge[];
  pack: Card[];
  seed: string;
}

export interface DealScoredEvent {
  type: "deal_scored";
  stream: string;
  seq: number;
  at: string;
  data: DealScoredData;
  sealed: string | null;
  prev: string;
  hash: string;
}

export interface DealStartedData {
  deal: number;
  game: Game;
  dealer: SeatNumber;
}

export interface DealStartedEvent {
  type: "deal_started";
  stream: string;
  seq: number;
  at: string;
  data: DealStartedData;
  sealed: string | null;
  prev: string;
  hash: string;
}

/** `hand` is null for a reader without a seat. `hands` is filled only in replays of scored deals. */
export interface DealView {
  number: number;
  game: Game;
  dealer: SeatNumber;
  phase: Phase;
  hand: Card[] | null;
  hands: Card[][] | null;
  cards_left: number[];
  request: TrumpRequest | null;
  turned: Card[];
  trump: Suit | null;
  trick: LaidCard[];
  last_trick: Trick | null;
  tricks_won: number[];
  taken: number[];
  count: CountView | null;
  rows: RowsView | null;
}

/** How many such cards were dealt in so many hands. A fair shuffle gives `mean`, and by chance `low` to `high`. */
export interface DealtCount {
  holding: "hearts" | "high_in_penalties" | "high_in_trumps" | "jacks_in_rows" | "king" | "low_in_penalties";
  hands: number;
  count: number;
  mean: number;
  low: number;
  high: number;
}

/** `from` owes `to` this much, in minor units. */
export interface Debt {
  from: string;
  to: string;
  amount: number;
}

/** What added to the debt of one account to another, or with a negative `amount` took from it. `id` is the partija's, the sheet's or the payment's, or for `carried_over` the statement's. `set_off` is what cancelled in a circle or was netted with others' debts. `earlier` sums up the parts that are too many to list. */
export interface DebtPart {
  kind: "carried_over" | "earlier" | "partija" | "payment" | "set_off" | "sheet";
  amount: number;
  id: string | null;
  at: string | null;
}

/** They add up to `amount`. */
export interface DebtParts {
  amount: number;
  parts: DebtPart[];
}

/** What a club's table is opened with, unless its opener says otherwise. `per_point` is in its currency. */
export interface DefaultTerms {
  rules: Rules;
  per_point: number | null;
  clock: Clock | null;
  visibility: Visibility;
  dispute_window_s: number;
}

/** A token. `last_used_at` may be an hour behind, and a token of release 0.1.0 has null for what was not kept. `frontend` is the name of the frontend that got it, or null for a device of the player's own. `key` is the public key that it is bound to, if any. */
export interface Device {
  id: string;
  current: boolean;
  method: "frontend" | "link_code" | "passkey" | "password" | "recovery" | "sign_up" | "token" | null;
  user_agent: string | null;
  created_at: string | null;
  last_used_at: string | null;
  frontend: string | null;
  key: string | null;
}

/** Pass `next` as `after` to get the next page. It is null on the last. */
export interface DevicePage {
  items: Device[];
  next: string | null;
}

/** `backed_up_at` is when the newest backup last held everything, and `drilled_at` when one last passed a drill. */
export interface Diagnosis {
  findings: Finding[];
  backed_up_at: string | null;
  drilled_at: string | null;
}

/** `reason` is null if it was erased, or is not open to the caller. It is open to its opener and staff. Once play is over it is open to the other seats, and after a ruling to all readers. `arbiters` are those of the club who did not play, while the dispute is open. One that was withdrawn without its opener has a `cause`: all four `agreed` on a correction, or the sheet `lapsed`. If `paper` is set, `partija` is a sheet's id. The one row of a sheet of `totals` counts as deal 1. */
export interface Dispute {
  id: string;
  partija: string;
  deal: number;
  turn: number | null;
  reason: string | null;
  opened_by: string;
  opened_at: string;
  status: DisputeStatus;
  ruling: Ruling | null;
  seats: (SeatView | null)[];
  stake: Stake | null;
  paper: "scores" | "totals" | null;
  withdrawn_at: string | null;
  remarks: RemarkView[];
  cause: "agreed" | "lapsed" | null;
  arbiters: ClubArbiter[];
}

export interface DisputeOpenedData {
  dispute: string;
  deal: number;
  turn: number | null;
  opened_by: string;
  via?: string | null;
}

export interface DisputeOpenedEvent {
  type: "dispute_opened";
  stream: string;
  seq: number;
  at: string;
  data: DisputeOpenedData;
  sealed: string | null;
  prev: string;
  hash: string;
  secret?: ReasonSecret;
}

/** Pass `next` as `after` to get the next page. It is null on the last. */
export interface DisputePage {
  items: Dispute[];
  next: string | null;
}

export interface DisputeRuledData {
  dispute: string;
  deal: number;
  ruled_by: string;
  outcome: RulingOutcome;
  scores: number[] | null;
  via?: string | null;
}

export interface DisputeRuledEvent {
  type: "dispute_ruled";
  stream: string;
  seq: number;
  at: string;
  data: DisputeRuledData;
  sealed: string | null;
  prev: string;
  hash: string;
  secret?: ReasonSecret;
}

export type DisputeStatus = "open" | "ruled" | "withdrawn";

/** A dispute needs no ruling. Its opener has taken it back, unless there is another `cause`. */
export interface DisputeWithdrawnData {
  dispute: string;
  deal: number;
  cause?: "agreed" | "lapsed" | null;
  via?: string | null;
}

export interface DisputeWithdrawnEvent {
  type: "dispute_withdrawn";
  stream: string;
  seq: number;
  at: string;
  data: DisputeWithdrawnData;
  sealed: string | null;
  prev: string;
  hash: string;
}

/** What the statement holds of a partija or a sheet that has a dispute open now. */
export interface DisputedMoney {
  source: string;
  postings: Posting[];
}

export type EndingCause = "admin" | "idle" | "vote";

/** The ruling that a memo records. `reason` is null if it was erased. */
export interface EntryRuling {
  dispute: string;
  deal: number;
  outcome: RulingOutcome;
  scores: number[] | null;
  reason: string | null;
}

/** The event that caused an entry. */
export interface EntrySource {
  stream: string;
  seq: number;
  hash: string;
}

/** An entry of a partija's log. `seq` runs 1, 2, 3, and `stream` is the partija's id. `prev` is the `hash` of the event before, and `sealed` the hash of this event's secret if it has one. */
export type Event = PartijaOpenedEvent | ClubAssignedEvent | SeatTakenEvent | SeatLeftEvent | PartijaStartedEvent | PartijaSettledEvent | DisputeOpenedEvent | DisputeRuledEvent | DisputeWithdrawnEvent | PartijaCancelledEvent | PartijaVoidedEvent | SeatWentAwayEvent | SeatCameBackEvent | PartijaEndedEvent | PartijaAbandonedEvent | RematchOfferedEvent | SeatsReservedEvent | DealStartedEvent | PackCutEvent | CardsDealtEvent | TrumpRequestedEvent | TrumpFixedEvent | CardPlayedEvent | PassedEvent | TrickTakenEvent | ClockRestartedEvent | TableSafeguardedEvent | PlayResumedEvent | VoteCastEvent | VoteWithdrawnEvent | DealScoredEvent | RemarkAddedEvent | RemarkWithdrawnEvent | ArbiterAcceptedEvent;

/** Pass `next` as `after` to get the next page. It is null on the last. */
export interface EventPage {
  items: Event[];
  next: string | null;
}

/** `status` is the receiver's last answer, if it gave one. `next_attempt_at` is null once retries have ended. */
export interface FailedDelivery {
  notice: Notice;
  attempts: number;
  last_attempt_at: string;
  status: number | null;
  error: string;
  next_attempt_at: string | null;
}

/** Pass `next` as `after` to get the next page. It is null on the last. */
export interface FailedDeliveryPage {
  items: FailedDelivery[];
  next: string | null;
}

/** `about` is the name, the time, the figure or the cause that `problem` speaks of. */
export interface Finding {
  code: "backup_beside" | "backup_failed" | "backup_old" | "certificate_expiring" | "clock_adrift" | "disk_full" | "drill_failed" | "drill_overdue" | "no_backup" | "no_certificate" | "projection_behind" | "projection_stopped" | "redis_down" | "restart_needed" | "standby_missing";
  about: string;
  problem: string;
  advice: string;
}

/** The cells of up to 30 rows. There are none for camt, which has no columns. */
export interface FirstRows {
  rows: string[][];
}

/** The table at one turn, and what happened next. The last frame has no move. */
export interface Frame {
  turn: number;
  view: View;
  move: FrameMove | null;
  events: Event[];
}

/** `away` is there, and true, if the clock or the bot made it for a seat that was away. `signer` is there if the move was signed: by the player's own device, or by a frontend. */
export interface FrameMove {
  seat: SeatNumber;
  move: Move;
  by: Mover;
  at: string;
  away?: boolean;
  signer?: "device" | "frontend" | null;
}

/** Pass `next` as `after` to get the next page. It is null on the last. */
export interface FramePage {
  items: Frame[];
  next: string | null;
}

/** A frontend that can get the player's tokens. The one that created the player cannot be unlinked. A `club`'s frontend has a key that one of the players in `held_by` made. */
export interface FrontendLink {
  name: string;
  external_id: string | null;
  created_player: boolean;
  allow: ("money" | "seats")[];
  club: string | null;
  held_by: string[];
}

/** A player whom the calling frontend signed up, or linked with a code. */
export interface FrontendPlayer {
  id: string;
  name: string;
  external_id: string | null;
}

/** Pass `next` as `after` to get the next page. It is null on the last. */
export interface FrontendPlayerPage {
  items: FrontendPlayer[];
  next: string | null;
}

export type Game = "count" | "no_hearts" | "no_king" | "no_kings_jacks" | "no_last_two" | "no_queens" | "no_tricks" | "rows" | "trumps";

/** The new cards by seat. Only in a record, once the deal is over; `sealed` is its hash. */
export interface HandsSecret {
  salt: string;
  hands: Card[][];
}

/** The payee's account is shown only while the transfer can be paid. `epc` is the text of a SEPA QR code (EPC069-12) and `qr` its picture, as a `data:` URL. They need euros and an account in the EEA. `parts` add up to the transfer's `amount`. `account_changed_at` is there if the payee's account has been changed lately. */
export interface HowToPay {
  transfer: StatementTransfer;
  account: BankAccount;
  epc: string | null;
  qr: string | null;
  parts: DebtPart[];
  account_changed_at: string | null;
}

/** `turns` are the open turns, and `waiting` needs the player's answer. `news` is the rest, newest first. `unread` has the ids of the news that the player has yet to see, and should. `names` are by player. */
export interface Inbox {
  turns: Notice[];
  waiting: Notice[];
  news: Notice[];
  unread: string[];
  cursor: string;
  names: Names;
}

/** A table's invite, which seats its holder while the status is `open`. */
export interface Invitation {
  invite: string;
  status: PartijaStatus;
}

/** A code that could sign somebody in as `player`, and that neither they nor a frontend of theirs asked for. */
export interface IssuedLinkCode {
  id: string;
  player: string;
  issued_by: string;
  issued_at: string;
  used_at: string | null;
}

/** Pass `next` as `after` to get the next page. It is null on the last. */
export interface IssuedLinkCodePage {
  items: IssuedLinkCode[];
  next: string | null;
}

/** The token is shown only this once. */
export interface KeyToken {
  id: string;
  role: StaffRole;
  name: string;
  token: string;
  expires_at?: string | null;
}

/** The signature of the older key `by`, which says that this one follows it. */
export interface KeyVoucher {
  by: string;
  signature: string;
}

/** A card on the table, and the seat that laid it. */
export interface LaidCard {
  seat: SeatNumber;
  card: Card;
}

export type LeaderboardOrder = "rating" | "result" | "wins";

/** `hash` covers `number` to `postings`, and the entry before. The other members are not hashed. `balances` gives each posting's account after this entry, and is null for a player. `reference` is a payment's, or the reason for reversing it. `prev` is the hash of the entry before, in a list of one account's entries, which may lack that one. */
export interface LedgerEntry {
  number: number;
  at: string;
  kind: "memo" | "payment" | "reversal" | "settlement";
  partija: string | null;
  source: EntrySource;
  currency: string;
  postings: Posting[];
  hash: string;
  reverses: number | null;
  revision: number | null;
  shuffle: Shuffle | null;
  paid_on: string | null;
  balances: number[] | null;
  reference: string | null;
  names: Names;
  ruling: EntryRuling | null;
  prev: string | null;
}

/** Pass `next` as `after` to get the next page. It is null on the last. `behind_s` is there only while the ledger is behind: what happened in the last so many seconds may be missing. */
export interface LedgerEntryPage {
  items: LedgerEntry[];
  next: string | null;
  behind_s?: number;
}

/** A staked partija, a payment or a paper sheet. `seq` and `hash` are its newest event's. The ledger has taken in its events up to `covered`; it is merely behind with the rest. `events` holds the envelopes with their secrets. It is empty for a partija, which has a record. `first_at` and `last_at` are the times of its first and its newest event, or null if that is damaged. */
export interface LedgerSource {
  id: string;
  kind: "partija" | "payment" | "sheet";
  seq: number;
  hash: string;
  covered: number;
  events: object[];
  first_at: string | null;
  last_at: string | null;
}

/** A page may be short, or empty, before the last. `stopped` says why the ledger cannot go on, if so. `position` is how far the ledger had come. Give the first page's as `changed_after`, to list what changes later. */
export interface LedgerSourcePage {
  items: LedgerSource[];
  next: string | null;
  stopped: string | null;
  position: number | null;
}

/** A staked sheet of the period whose money is not in the statement, as it was not confirmed in time. */
export interface LeftOut {
  sheet: string;
  played_on: string;
  players: string[];
}

/** The code is shown only this once. Its letter case, hyphen and spaces do not matter. `url` opens the pages with the code filled in, and `qr` is that URL's QR code, as a `data:` URL of an SVG. */
export interface LinkCode {
  code: string;
  expires_at: string;
  url: string;
  qr: string;
}

export interface Liveness {
  status: "ok";
}

/** `dealt` covers all these `partijas`, and `split` those that are not `unanalysed`, which come newest first. */
export interface Luck {
  partijas: number;
  dealt: DealtCount[];
  split: ResultSplit;
  unanalysed: Unanalysed[];
}

/** From the time `after`, the other seats may mark this one away. */
export interface Markable {
  seat: SeatNumber;
  after: string;
}

/** `allow` is there for a token that a frontend got, and says what that frontend is allowed. */
export interface Me {
  id: string;
  role: Role;
  name: string;
  allow?: ("money" | "seats")[] | null;
}

export type MemberStatus = "active" | "left" | "suspended";

/** A move that the server made for a person who was out of time, or away. */
export interface MissedMove {
  deal: number;
  turn: number;
  move: Move;
  by: Mover;
}

/** What a seat can do on its turn. A view lists the legal ones. */
export type Move = OneOf<CutMove | PlayMove | PassMove | NameTrumpMove | TurnForSuitMove | TurnForHighestMove>;

/** `seq` and `hash` are those of the last event that the move caused. `view` is the current one. */
export interface MoveAnswer {
  turn: number;
  seq: number;
  hash: string;
  replayed: boolean;
  view: View;
}

/** The mover's final score for the deal after a legal move. `sure` is what it can force with all cards open, against the other three together. `expected` is the mean over the deals that fit what it knew, and `error` is the standard error of that. */
export interface MoveOption {
  move: Move;
  sure: number;
  expected: number;
  error: number;
}

/** `turn` is the one in the view, and `move` one of its `legal_moves`. */
export interface MoveRequest {
  turn: number;
  move: Move;
  signed?: Signed | null;
}

export type Mover = "bot" | "clock" | "player";

/** Make this suit trump. */
export interface NameTrumpMove {
  type: "name_trump";
  suit: Suit;
}

export type Names = Record<string, string | null>;

export interface NewAcceptance {
  arbiter: string;
}

/** All that the frontend is to be allowed. An empty list takes everything back. */
export interface NewAllowances {
  allow: ("money" | "seats")[];
}

/** `name` is the holder's, as the bank has it. */
export interface NewBankAccount {
  iban: string;
  /** Not blank, and without control characters. */
  name: string;
}

/** A preview's `booking`, as it came or changed. */
export interface NewBankBooking {
  key: string;
  /** A player's id, or `house`. */
  from: string;
  /** A player's id, or `house`. */
  to: string;
  amount: number;
  paid_on: string;
  reference?: string | null;
}

export interface NewBankBookings {
  bookings: NewBankBooking[];
}

export interface NewBot {
  seat?: SeatNumber | null;
}

/** Seconds for each move, and each seat's reserve for the whole partija. */
export interface NewClock {
  /** Default: `30`. */
  move_s?: number;
  /** Default: `120`. */
  reserve_s?: number;
}

/** The time zone says when the club's days begin. Neither it nor the currency can be changed later. */
export interface NewClub {
  /** Not blank, and without control characters. */
  name: string;
  time_zone: string;
  currency: string;
}

/** All of the settings: one that is left out goes back to its default. */
export interface NewClubSettings {
  default_terms?: NewDefaultTerms;
  highest_stake?: number | null;
  /** Default: `"opponents"`. */
  settles_with?: SettlesWith;
  /** Default: `false`. */
  requires_signatures?: boolean;
}

/** A treasurer may name a guest as `player`. Give the `version` that you read, and a later one is refused. */
export interface NewConfirmation {
  player?: string | null;
  version?: number | null;
  signed?: Signed | null;
}

/** All of the sheet's `scores`, or its `totals` if it has only those. A player signs them as confirmed. */
export interface NewCorrection {
  /** Not blank, and without NUL. */
  reason: string;
  signed?: Signed | null;
  scores?: number[][] | null;
  totals?: number[] | null;
}

/** `per_point` is in minor units of the club's currency. */
export interface NewDefaultTerms {
  rules?: NewRules;
  per_point?: number | null;
  clock?: NewClock | null;
  /** Default: `"private"`. */
  visibility?: Visibility;
  /** Default: `259200`. */
  dispute_window_s?: number;
}

/** An Ed25519 public key. */
export interface NewDeviceKey {
  key: string;
}

export interface NewDispute {
  deal: number;
  /** Not blank, and without NUL. */
  reason: string;
  turn?: number | null;
}

/** The `cursor` of the inbox that the player has seen. */
export interface NewInboxMark {
  cursor: string;
}

/** Frontend keys with one name share their players and partijas, so that a key can be replaced. */
export interface NewKey {
  role: StaffRole;
  /** Not blank, and without control characters. */
  name: string;
  expires_at?: string | null;
}

/** A code with `allow`, even an empty one, is for a frontend alone. Any other allows a frontend nothing. `seats` lets it see and play the seats that were not taken through it. `money` lets it bind the player's money. */
export interface NewLinkCode {
  allow?: ("money" | "seats")[] | null;
}

/** Either the `invite`, to join, or from an owner the `name` of a guest to add. */
export interface NewMember {
  invite?: string | null;
  name?: string | null;
}

export interface NewName {
  /** Not blank, and without control characters. */
  name: string;
}

/** A shuffled table with a stake always has a clock. Only an arbiter may arrange the packs. At a `club`'s table, the terms that are left out are the club's defaults. */
export interface NewPartija {
  rules?: NewRules;
  stake?: NewStake | null;
  clock?: NewClock | null;
  /** Default: `"private"`. */
  visibility?: Visibility;
  /** Default: `259200`. */
  dispute_window_s?: number;
  arranged?: Arranged | null;
  club?: string | null;
}

export interface NewPasskey {
  /** In WebAuthn's JSON form, with bytes as base64url. */
  credential: object;
}

/** A login is unique without regard to letter case. `old_password` is needed once there is one. A password that is easy to guess is refused. */
export interface NewPassword {
  login: string;
  password: string;
  old_password?: string | null;
}

/** `from` handed `amount`, in minor units, to `to`. A `paid_on` over a year ago needs `insist`. */
export interface NewPayment {
  /** A player's id, or `house`. */
  from: string;
  /** A player's id, or `house`. */
  to: string;
  amount: number;
  currency: string;
  paid_on?: string | null;
  reference?: string | null;
  club?: string | null;
  /** Default: `false`. */
  insist?: boolean;
}

/** `external_id` is a frontend's own id for the player. */
export interface NewPlayer {
  /** Not blank, and without control characters. */
  name: string;
  external_id?: string | null;
}

export interface NewPushKeys {
  p256dh: string;
  auth: string;
}

/** What a browser's `PushSubscription.toJSON()` gives. The push service says when it has expired. */
export interface NewPushSubscription {
  endpoint: string;
  keys: NewPushKeys;
  expirationTime?: number | null;
}

/** Give the `version` that you read, and a later one is not refused unseen. */
export interface NewRefusal {
  reason?: string | null;
  version?: number | null;
}

export interface NewRemark {
  /** Not blank, and without NUL. */
  text: string;
}

/** Give some random `entropy`, as when taking a seat. Whoever must sign for the seat takes it afterwards. */
export interface NewRematch {
  entropy?: string;
}

export interface NewReversal {
  /** Not blank, and without NUL. */
  reason: string;
}

/** All of the member's roles. An owner may also do whatever the other three may. */
export interface NewRoles {
  roles: ClubRole[];
}

/** The house rules. */
export interface NewRules {
  /** Default: `false`. */
  last_trick_penalty?: boolean;
  /** Default: `"penalise"`. */
  false_pass?: "penalise" | "refuse";
}

/** `adjusted` takes the deal's four new `scores`. `void` ends the whole partija for good. Give the deal's `previous_scores` as you read them, and the ruling is refused if they have changed since. */
export interface NewRuling {
  outcome: RulingOutcome;
  /** Not blank, and without NUL. */
  reason: string;
  scores?: number[] | null;
  previous_scores?: number[] | null;
}

/** From the day `since` up to, but without, the day `before`. */
export interface NewSeason {
  /** Not blank, and without control characters. */
  name: string;
  since: string;
  before: string;
}

/** Give some random `entropy`: then the server cannot have picked the cards. */
export interface NewSeat {
  seat?: SeatNumber | null;
  invite?: string | null;
  entropy?: string;
  signed?: Signed | null;
}

/** Either `totals` or twelve rows of `scores`, each in the order of `players`. Without `per_point` or `rules`, the club's defaults apply. A `per_point` of null is no stake. A `played_on` that is over a year ago takes `insist`. */
export interface NewSheet {
  players: string[];
  played_on: string;
  per_point?: number | null;
  rules?: NewRules | null;
  /** Default: `false`. */
  insist?: boolean;
  scores?: number[][] | null;
  totals?: number[] | null;
}

/** A sheet of totals has no deals. Leave `deal` out: its one row counts as deal 1. */
export interface NewSheetDispute {
  /** Not blank, and without NUL. */
  reason: string;
  deal?: number | null;
}

/** Give `login` and `password`, or `code`, or `passkey`. With a `code`, a frontend may give its own `external_id`, by which it then knows the player. */
export interface NewSignIn {
  login?: string | null;
  password?: string | null;
  code?: string | null;
  external_id?: string | null;
  passkey?: object | null;
}

/** For an act that has nothing else to say. */
export interface NewSignature {
  signed?: Signed | null;
}

/** What a result point is worth, in minor units of an ISO 4217 currency. */
export interface NewStake {
  per_point: number;
  currency: string;
}

/** `before` is a date, meaning its first moment in the club's zone, or a time. By default it is now. One over a year ago needs `insist`. */
export interface NewStatement {
  before?: string | null;
  /** Default: `false`. */
  insist?: boolean;
}

/** Without an `amount` it is all that is left. A `paid_on` over a year ago needs `insist`. */
export interface NewTransferPayment {
  paid_on?: string | null;
  amount?: number | null;
  /** Default: `false`. */
  insist?: boolean;
}

export interface NewVoid {
  /** Not blank, and without NUL. */
  reason: string;
  signed?: Signed | null;
}

/** Without `types`, every type is sent, including those of later releases. */
export interface NewWebhook {
  url: string;
  types?: NoticeType[] | null;
}

/** Something that `player` should hear of. The members that do not apply to its `type` are null. `id` is also the cursor that follows it. `amount` is in minor units of `currency`. `by` is whose act it tells of. `club` is there if the notice is about a club. - `your_turn`: to the person to move, unless they are away or the table is paused. It has `partija`, `turn` and any `deadline`. It comes again if its deadline moves, its seat comes back or its player links a frontend. - `partija_started`, `partija_settled`, `partija_voided`: to each player, with `partija` or `sheet`. A correction settles anew. - `vote_cast`, `rematch_offered`: to the other players, with `by`. A rematch's `partija` is the new table. - `marked_away`: to a player whom another seat has marked. - `play_resuming`: to those still away from a paused table. Play goes on without them at `deadline`. - `dispute_opened`, `dispute_ruled`: to each player, with `dispute`, and once ruled `outcome`. - `dispute_to_rule`: to each of the club's arbiters who may rule on it. - `sheet_to_confirm`: to each player who has yet to confirm this `version` of the `sheet`. - `sheet_refused`: to the other players, with `by`. - `payment_due`: to the payer of each transfer of a new `statement`, with `to`, `amount` and `reference`. - `payment_reported`: to the payee, or for `house` the treasurers, when the payer says "I have paid". - `payment_recorded`, `payment_reversed`: to both parties, unless the payee did it on their own device. - `roles_changed`, `membership_changed`: to the member, with `roles` or `change`, if somebody else did it. - `settings_changed`: to every other member. - `credentials_changed`: to the player, with `change`. */
export interface Notice {
  id: string;
  type: NoticeType;
  player: string;
  at: string;
  club: string | null;
  partija: string | null;
  turn: number | null;
  deadline: string | null;
  sheet: string | null;
  version: number | null;
  dispute: string | null;
  outcome: RulingOutcome | null;
  statement: string | null;
  to: string | null;
  amount: number | null;
  currency: string | null;
  reference: string | null;
  payment: string | null;
  from: string | null;
  by: string | null;
  roles: ClubRole[] | null;
  change: "added" | "bank_account" | "device_key" | "device_linked" | "frontend_allowed" | "frontend_linked" | "passkey_added" | "passkey_removed" | "password_set" | "reinstated" | "removed" | "suspended" | null;
}

/** `next` is null on the last page. `cursor` never is: keep it, and pass it as `after` to resume. */
export interface NoticePage {
  items: Notice[];
  next: string | null;
  cursor: string;
}

export type NoticeType = "credentials_changed" | "dispute_opened" | "dispute_ruled" | "dispute_to_rule" | "marked_away" | "membership_changed" | "partija_settled" | "partija_started" | "partija_voided" | "payment_due" | "payment_recorded" | "payment_reported" | "payment_reversed" | "play_resuming" | "rematch_offered" | "roles_changed" | "settings_changed" | "sheet_refused" | "sheet_to_confirm" | "vote_cast" | "your_turn";

/** What a close would do now. `since` is the end of the last statement, or the club's founding. Once something has been played, a change of the club's `settles_with` waits for the next period. */
export interface OpenPeriod {
  since: string;
  settles_with: SettlesWith;
  left_out: LeftOut[];
}

/** The view of a new table, and the invite that others need to sit at it. */
export interface OpenedView {
  id: string;
  status: PartijaStatus;
  seq: number;
  hash: string;
  turn: number;
  you: SeatNumber | null;
  opened_by: string;
  rules: Rules;
  stake: Stake | null;
  clock: Clock | null;
  visibility: Visibility;
  dispute_window_s: number;
  shuffle: Shuffle;
  seats: (SeatView | null)[];
  deal: DealView | null;
  previous_deal: PreviousDeal | null;
  to_move: SeatNumber | null;
  deadline: string | null;
  legal_moves: Move[];
  scores: number[][];
  totals: number[];
  settlement: Settlement | null;
  disputes: number;
  away: SeatNumber[];
  votes: SeatNumber[];
  markable: Markable[];
  missed: MissedMove[];
  ended: EndingCause | null;
  rematch: string | null;
  reserved: Reservation | null;
  club: string | null;
  ruled_deals: RuledDeal[];
  resumes_at: string | null;
  yet_to_move: SeatNumber[];
  abandoned: PartijaAbandonedData | null;
  invite: string;
}

export interface PackCutData {
  at: number;
  via?: string | null;
  signed?: Signed | null;
  turn: number;
  seat: SeatNumber;
  by: Mover;
  deadline?: string | null;
  reserve_ms?: number | null;
}

export interface PackCutEvent {
  type: "pack_cut";
  stream: string;
  seq: number;
  at: string;
  data: PackCutData;
  sealed: string | null;
  prev: string;
  hash: string;
}

/** The server voids a staked partija: `seat` missed its first move, or a backup was restored. */
export interface PartijaAbandonedData {
  cause: "first_move" | "restore";
  seat: SeatNumber | null;
}

export interface PartijaAbandonedEvent {
  type: "partija_abandoned";
  stream: string;
  seq: number;
  at: string;
  data: PartijaAbandonedData;
  sealed: string | null;
  prev: string;
  hash: string;
}

/** The record's checks end at one that fails. The last check, `ledger`, needs a sound record. */
export interface PartijaAudit {
  ok: boolean;
  checks: AuditCheck[];
}

/** `cancelled_by` is null for a table that was still open after a day, and `restore` after a restore. */
export interface PartijaCancelledData {
  cancelled_by: string | null;
}

export interface PartijaCancelledEvent {
  type: "partija_cancelled";
  stream: string;
  seq: number;
  at: string;
  data: PartijaCancelledData;
  sealed: string | null;
  prev: string;
  hash: string;
}

/** Play stops early. The deal in play counts for nothing: here are its seed, and its pack as it lay. */
export interface PartijaEndedData {
  cause: EndingCause;
  ended_by: string | null;
  deal: number;
  seed: string;
  pack: Card[];
}

export interface PartijaEndedEvent {
  type: "partija_ended";
  stream: string;
  seq: number;
  at: string;
  data: PartijaEndedData;
  sealed: string | null;
  prev: string;
  hash: string;
}

/** `safeguarded` says that a pause ends with notice, and that a missed first move voids a staked partija. */
export interface PartijaOpenedData {
  ruleset: string;
  opened_by: string;
  rules: Rules;
  stake: Stake | null;
  clock: Clock | null;
  visibility: Visibility;
  dispute_window_s: number;
  shuffle: Shuffle;
  commitments: string[];
  safeguarded?: boolean;
}

export interface PartijaOpenedEvent {
  type: "partija_opened";
  stream: string;
  seq: number;
  at: string;
  data: PartijaOpenedData;
  sealed: string | null;
  prev: string;
  hash: string;
}

/** `names` are a courtesy that no hash covers. */
export interface PartijaRecord {
  format: "kingas-record/1";
  events: Event[];
  receipt: Receipt;
  names: Names;
}

export interface PartijaSettledData {
  revision: number;
  totals: number[];
  results: number[];
  amounts: number[];
  currency: string | null;
  contestable_until: string;
}

export interface PartijaSettledEvent {
  type: "partija_settled";
  stream: string;
  seq: number;
  at: string;
  data: PartijaSettledData;
  sealed: string | null;
  prev: string;
  hash: string;
}

export interface PartijaStartedData {
  first_dealer: SeatNumber;
  seed: string;
}

export interface PartijaStartedEvent {
  type: "partija_started";
  stream: string;
  seq: number;
  at: string;
  data: PartijaStartedData;
  sealed: string | null;
  prev: string;
  hash: string;
}

export type PartijaStatus = "cancelled" | "finished" | "open" | "playing" | "void";

/** `amounts` are those of the settlement that stands, in minor units. `rulings` counts dismissals too. */
export interface PartijaSummary {
  id: string;
  status: PartijaStatus;
  opened_at: string;
  seats: (SeatView | null)[];
  rules: Rules;
  stake: Stake | null;
  clock: Clock | null;
  shuffle: Shuffle;
  visibility: Visibility;
  totals: number[];
  amounts: number[] | null;
  open_disputes: number;
  rulings: number;
}

/** Pass `next` as `after` to get the next page. It is null on the last. */
export interface PartijaSummaryPage {
  items: PartijaSummary[];
  next: string | null;
}

/** If a deal was in play: its number, its seed, and its pack as it lay, cut or not yet. */
export interface PartijaVoidedData {
  deal: number | null;
  seed: string | null;
  pack: Card[] | null;
}

export interface PartijaVoidedEvent {
  type: "partija_voided";
  stream: string;
  seq: number;
  at: string;
  data: PartijaVoidedData;
  sealed: string | null;
  prev: string;
  hash: string;
}

/** Lay nothing, in the rows. */
export interface PassMove {
  type: "pass";
}

export interface PassedData {
  false_pass: boolean;
  via?: string | null;
  signed?: Signed | null;
  turn: number;
  seat: SeatNumber;
  by: Mover;
  deadline?: string | null;
  reserve_ms?: number | null;
}

export interface PassedEvent {
  type: "passed";
  stream: string;
  seq: number;
  at: string;
  data: PassedData;
  sealed: string | null;
  prev: string;
  hash: string;
}

export interface Passkey {
  id: string;
  user_agent: string | null;
  created_at: string;
  last_used_at: string | null;
}

export interface PasskeyChallenge {
  /** In WebAuthn's JSON form, with bytes as base64url. */
  options: object;
}

/** Money that changed hands: the balance of `from` rose, and that of `to` fell. Until `confirmed_at`, the payee may reverse it. `restores` is the reversed payment that the payer has put back with this one, and `restorable` says whether they could still do that to this one. `hash` is that of its newest event. */
export interface Payment {
  id: string;
  from: string;
  to: string;
  amount: number;
  currency: string;
  paid_on: string | null;
  reference: string | null;
  recorded_by: string;
  recorded_at: string;
  reversal: PaymentReversal | null;
  names: Names;
  club: string | null;
  confirmed_at: string | null;
  via: string | null;
  restores: string | null;
  restorable: boolean;
  hash: string;
}

/** Pass `next` as `after` to get the next page. It is null on the last. `behind_s` is there only while the ledger is behind: what happened in the last so many seconds may be missing. */
export interface PaymentPage {
  items: Payment[];
  next: string | null;
  behind_s?: number;
}

export interface PaymentReversal {
  reason: string | null;
  recorded_by: string;
  recorded_at: string;
}

/** An account at the start of a period, its change in the period, and their sum. */
export interface PeriodBalance {
  account: string;
  currency: string;
  opening: number;
  change: number;
  closing: number;
  names: Names;
}

/** Pass `next` as `after` to get the next page. It is null on the last. `behind_s` is there only while the ledger is behind: what happened in the last so many seconds may be missing. */
export interface PeriodBalancePage {
  items: PeriodBalance[];
  next: string | null;
  behind_s?: number;
}

export type Phase = "cut" | "play" | "scored" | "trump";

/** Lay a card. */
export interface PlayMove {
  type: "play";
  card: Card;
}

/** The notice that ends a pause has run out, and play goes on without those who are still away. */
export type PlayResumedData = object;

export interface PlayResumedEvent {
  type: "play_resumed";
  stream: string;
  seq: number;
  at: string;
  data: PlayResumedData;
  sealed: string | null;
  prev: string;
  hash: string;
}

/** The figures beside `rating` are the leaderboard's. `statistics` also counts bots and arranged packs. */
export interface Player {
  id: string;
  name: string | null;
  rating: number;
  partijas: number;
  wins: number;
  result: number;
  statistics: Statistics;
}

/** Lists follow: `devices`, `texts`, `partijas`, `balances`, `ledger_entries`, `payments`, and maybe more. */
export interface PlayerData {
  exported_at: string;
  account: Account;
  player: Player;
}

/** The token is shown only this once. */
export interface PlayerToken {
  id: string;
  name: string;
  token: string;
}

/** For each deal, the rows that play can give, without and with the last-trick rule. Each row is sorted, and is possible in any order of the seats. */
export interface PossibleScores {
  plain: number[][][];
  last_trick_penalty: number[][][];
}

/** In minor units. A positive amount is owed to the account. */
export interface Posting {
  account: string;
  amount: number;
}

/** `booking` is what a matched or a doubtful row seems to be. A row with a `key` can be booked as anything. `payment` is the one that a row was booked as, from this file or another. */
export interface PreviewRow {
  row: number;
  date: string;
  amount: number;
  currency: string;
  name: string;
  iban: string;
  text: string;
  state: "booked" | "pending" | "refunded" | "returned" | "unclear";
  number: string[] | null;
  status: "booked" | "doubtful" | "left" | "matched";
  matched_by: "iban" | "name" | "reference" | null;
  doubt: "already_paid" | "ambiguous" | "carried_over" | "no_transfer" | "other_amount" | "other_currency" | "other_name" | "part_of_name" | "pending" | "returned" | "reversed" | "too_early" | "unclear_state" | "unknown" | "wrong_direction" | null;
  key: string | null;
  booking: BankBooking | null;
  payment: string | null;
}

/** How the last scored deal ended. Its scores are as played. */
export interface PreviousDeal {
  number: number;
  last_trick: Trick | null;
  last_move: SeatMove | null;
  scores: number[];
  charges: Charge[];
}

/** The cards that this event dealt to the caller. Only in the list of events and the stream; not hashed. */
export interface PrivateCards {
  cards: Card[];
}

/** An error. `code` is stable and meant for programs; `detail` names the cause for people. */
export interface ProblemBody {
  type: string;
  title: string;
  status: number;
  code: string;
  detail: string;
}

/** It ends when its `device` is signed out. */
export interface PushSubscription {
  id: string;
  endpoint: string;
  device: string;
  created_at: string;
}

/** Pass `next` as `after` to get the next page. It is null on the last. */
export interface PushSubscriptionPage {
  items: PushSubscription[];
  next: string | null;
}

/** Players who are equal in the figure that the list is ordered by share a `place`: 1, 2, 2, 2, 5. */
export interface Ranking {
  player: string;
  name: string | null;
  rating: number;
  partijas: number;
  wins: number;
  result: number;
  place: number;
}

/** Pass `next` as `after` to get the next page. It is null on the last. */
export interface RankingPage {
  items: Ranking[];
  next: string | null;
}

/** The node is `degraded` without Redis or a standby, and while anything is stopped or behind. `behind_s` names the `feed` and each projection that trails by more than 5 s, with its seconds. `standby_missing` says that commits need a synchronous standby and have none: reads work, and writes get 503. Both are left out while all is well. */
export interface Readiness {
  status: "degraded" | "ok";
  postgres: boolean;
  redis: boolean;
  stopped_projections: string[];
  behind_s?: Record<string, number>;
  standby_missing?: boolean;
}

/** Only in a record, if the caller may read it and it has not been erased; `sealed` is its hash. */
export interface ReasonSecret {
  salt: string;
  reason: string;
}

/** At the time `at`, the holder of `key` vouched that event `seq` of `stream` has this `hash`. */
export interface Receipt {
  stream: string;
  seq: number;
  hash: string;
  at: string;
  key: string;
  signature: string;
}

/** A link code that was issued neither by the player nor by a frontend of theirs. */
export interface Recovery {
  id: string;
  issued_by: string;
  issuer_role: Role;
  issuer_name: string | null;
  issued_at: string;
  used_at: string | null;
}

/** A seat's statement in a dispute, or its answer to one. Each dispute numbers its remarks from 1. */
export interface RemarkAddedData {
  dispute: string;
  deal: number;
  remark: number;
  seat: SeatNumber;
}

export interface RemarkAddedEvent {
  type: "remark_added";
  stream: string;
  seq: number;
  at: string;
  data: RemarkAddedData;
  sealed: string | null;
  prev: string;
  hash: string;
  secret?: ReasonSecret;
}

/** A seat's statement in a dispute, or its answer. `text` is null if it was erased, or is not open to the caller. It is open to its author and staff. Once play is over, and unless it was withdrawn, it is open to the other seats, and after a ruling to all readers. */
export interface RemarkView {
  number: number;
  seat: SeatNumber;
  text: string | null;
  added_at: string;
  withdrawn_at: string | null;
}

export interface RemarkWithdrawnData {
  dispute: string;
  deal: number;
  remark: number;
}

export interface RemarkWithdrawnEvent {
  type: "remark_withdrawn";
  stream: string;
  seq: number;
  at: string;
  data: RemarkWithdrawnData;
  sealed: string | null;
  prev: string;
  hash: string;
}

/** `partija` is the new table. */
export interface RematchOfferedData {
  seat: SeatNumber;
  partija: string;
}

export interface RematchOfferedEvent {
  type: "rematch_offered";
  stream: string;
  seq: number;
  at: string;
  data: RematchOfferedData;
  sealed: string | null;
  prev: string;
  hash: string;
}

/** A rematch keeps each seat for its player in the partija before: null for a bot. */
export interface Reservation {
  rematch_of: string;
  players: (string | null)[];
  names: (string | null)[];
}

/** `cards` and `play` add up to the `result` of these partijas, as played and before any ruling. */
export interface ResultSplit {
  partijas: number;
  result: number;
  cards: number;
  play: number;
}

export type Role = "admin" | "arbiter" | "auditor" | "frontend" | "player";

/** The ranks at the two ends of a row. */
export interface Row {
  low: string;
  high: string;
}

/** The four rows by suit: `S`, `H`, `D` and `C`. A row is null until its jack is laid. */
export type RowsView = Record<string, Row | null>;

/** A deal that an arbiter has adjusted, and its scores before any ruling. */
export interface RuledDeal {
  deal: number;
  played: number[];
}

/** The house rules. */
export interface Rules {
  last_trick_penalty: boolean;
  false_pass: "penalise" | "refuse";
}

/** An adjustment has the deal's `previous_scores`, and in `replaced_by` any dispute that has since overturned it. */
export interface Ruling {
  outcome: RulingOutcome;
  scores: number[] | null;
  reason: string | null;
  ruled_by: string;
  ruled_at: string;
  previous_scores: number[] | null;
  replaced_by: string | null;
}

/** The settlement after the ruling, and what each seat gains or loses by it in minor units. During play there is no settlement, and `amount_changes` is what the ruling will come to in the first one. */
export interface RulingAnswer {
  dispute: Dispute;
  settlement: Settlement | null;
  amount_changes: number[];
}

export type RulingOutcome = "adjusted" | "dismissed" | "void";

/** `ended` says why play stopped early, if it did. */
export interface Scoreboard {
  status: PartijaStatus;
  seats: (SeatView | null)[];
  scores: number[][];
  totals: number[];
  settlement: Settlement | null;
  away: SeatNumber[];
  ended: EndingCause | null;
}

/** `scores` are as played, and `charges` add up to them. `hands` are as dealt. */
export interface ScoredDeal {
  number: number;
  game: Game;
  dealer: SeatNumber;
  first_turn: number;
  last_turn: number;
  trump: Suit | null;
  hands: Card[][];
  scores: number[];
  charges: Charge[];
  ruled_scores: number[] | null;
}

/** Do these two spare each other? `moves` are those that weigh most, and only a flag has any. */
export interface ScreenedPair {
  players: string[];
  p_value: number;
  flagged: boolean;
  partijas: number;
  moves: WeighedMove[];
}

/** Does this player seem to see hidden cards? `moves` are those that weigh most, and only a flag has any. */
export interface ScreenedPlayer {
  player: string;
  p_value: number;
  flagged: boolean;
  partijas: number;
  moves: WeighedMove[];
}

/** Pass `since` and `before` to the leaderboard for this season's standings. */
export interface Season {
  id: number;
  name: string | null;
  since: string;
  before: string;
}

/** 0 to 3, clockwise. */
export type SeatNumber = number;

export interface SeatCameBackData {
  seat: SeatNumber;
}

export interface SeatCameBackEvent {
  type: "seat_came_back";
  stream: string;
  seq: number;
  at: string;
  data: SeatCameBackData;
  sealed: string | null;
  prev: string;
  hash: string;
}

export interface SeatLeftData {
  seat: SeatNumber;
  player: string | null;
}

export interface SeatLeftEvent {
  type: "seat_left";
  stream: string;
  seq: number;
  at: string;
  data: SeatLeftData;
  sealed: string | null;
  prev: string;
  hash: string;
}

export interface SeatMove {
  seat: SeatNumber;
  move: Move;
}

/** A bot's `player` is null. If `via` is a club's key, `key_held_by` has the member who made it. */
export interface SeatTakenData {
  seat: SeatNumber;
  player: string | null;
  entropy: string;
  key_held_by?: string[];
  via?: string | null;
  signed?: Signed | null;
}

export interface SeatTakenEvent {
  type: "seat_taken";
  stream: string;
  seq: number;
  at: string;
  data: SeatTakenData;
  sealed: string | null;
  prev: string;
  hash: string;
}

/** A payment from one seat to another, in minor units. */
export interface SeatTransfer {
  from: SeatNumber;
  to: SeatNumber;
  amount: number;
}

/** A bot has no `player`, and an erased player no `name`. `reserve_ms` is as the turn began. `via` is the frontend that the seat was taken through. If that is a club's key, `key_held_by` has the member who made it, and who can therefore see this seat's hand. */
export interface SeatView {
  player: string | null;
  name: string | null;
  bot: boolean;
  reserve_ms: number | null;
  via?: string | null;
  key_held_by?: string[];
}

/** The server moves for this seat until it comes back. `marked_by` is the seat that said so. */
export interface SeatWentAwayData {
  seat: SeatNumber;
  marked_by: SeatNumber;
}

export interface SeatWentAwayEvent {
  type: "seat_went_away";
  stream: string;
  seq: number;
  at: string;
  data: SeatWentAwayData;
  sealed: string | null;
  prev: string;
  hash: string;
}

/** This table is a rematch, and each seat is kept for its player: null for a bot. */
export interface SeatsReservedData {
  rematch_of: string;
  players: (string | null)[];
}

export interface SeatsReservedEvent {
  type: "seats_reserved";
  stream: string;
  seq: number;
  at: string;
  data: SeatsReservedData;
  sealed: string | null;
  prev: string;
  hash: string;
}

/** By the id of their partija. They have no `names`. */
export interface SettledRecords {
  records: Record<string, PartijaRecord>;
}

/** The result table. Without a stake, `amounts` are zeros and `currency` is null. `transfers` are netted, for cash at the table. Do not ask players to pay by them: a server's books keep each pair's `differences` times the stake. */
export interface Settlement {
  revision: number;
  totals: number[];
  winners: SeatNumber[];
  losers: SeatNumber[];
  differences: number[][];
  results: number[];
  amounts: number[];
  currency: string | null;
  transfers: SeatTransfer[];
  contestable_until: string;
  open_disputes: number;
}

export type SettlesWith = "house" | "members" | "opponents";

/** A correction, a void or the ruling on a `dispute`, with the sheet's rows `before` and `after` it. A sheet of totals has one row. `after` is null for a void, and `amounts` are what it leaves each seat with. */
export interface SheetChange {
  by: string;
  at: string;
  reason: string | null;
  dispute: string | null;
  before: number[][];
  after: number[][] | null;
  amounts: number[];
  confirmations: SheetConfirmation[];
}

/** `by` is the player, or the treasurer who confirmed for a guest. */
export interface SheetConfirmation {
  player: string;
  by: string;
  at: string;
}

export interface SheetRefusal {
  player: string;
  at: string;
  reason: string | null;
}

export type SheetStatus = "pending" | "settled" | "void";

/** `scores` is null for a sheet of totals. `amounts` are what it comes to, also while it is pending. `awaited` have yet to confirm the sheet, or the `proposal` to change it if there is one. It waits for them until `lapses_at`. `refusals` are of the pending sheet, or of the last proposal. A sheet that `lapsed` is void. A treasurer may confirm for the `guests`. The club's `arbiters` who may rule on it can also change it at once. `hash` is that of its newest event. */
export interface SheetView {
  id: string;
  club: string;
  status: SheetStatus;
  version: number;
  players: string[];
  seats: (SeatView | null)[];
  played_on: string;
  rules: Rules;
  stake: Stake | null;
  entered_by: string;
  entered_at: string;
  scores: number[][] | null;
  totals: number[];
  amounts: number[];
  confirmations: SheetConfirmation[];
  awaited: string[];
  proposal: SheetChange | null;
  changes: SheetChange[];
  settlement: Settlement | null;
  open_disputes: number;
  names: Names;
  refusals: SheetRefusal[];
  lapses_at: string | null;
  lapsed: boolean;
  guests: string[];
  arbiters: string[];
  hash: string;
}

/** Pass `next` as `after` to get the next page. It is null on the last. */
export interface SheetViewPage {
  items: SheetView[];
  next: string | null;
}

export type Shuffle = "arranged" | "committed";

/** A device's Ed25519 `signature` on an act. `seen` is the hash of the last event that the device had seen. */
export interface Signed {
  key: string;
  seen: string;
  signature: string;
}

/** An Ed25519 public key in hex. */
export interface SigningKey {
  key: string;
  vouchers?: KeyVoucher[];
}

/** Pass `next` as `after` to get the next page. It is null on the last. */
export interface SigningKeyPage {
  items: SigningKey[];
  next: string | null;
}

/** Passkeys work only at `public_url` or, if that is null, at `localhost`. `push_key` is the `applicationServerKey` of a browser's push subscription. */
export interface Site {
  public_url: string | null;
  push_key: string;
}

/** A `club`'s key names the player who made it, unless it is from before that was noted. */
export interface StaffKey {
  id: string;
  role: StaffRole;
  name: string;
  expires_at?: string | null;
  club?: string | null;
  made_by?: string | null;
  made_by_name?: string | null;
}

/** Pass `next` as `after` to get the next page. It is null on the last. */
export interface StaffKeyPage {
  items: StaffKey[];
  next: string | null;
}

export type StaffRole = "admin" | "arbiter" | "auditor" | "frontend";

/** What a result point is worth, in minor units of an ISO 4217 currency. */
export interface Stake {
  per_point: number;
  currency: string;
}

/** `receipt` signs the members before it, and of each transfer `from`, `to`, `amount` and `reference`. `names` are as they were at the close, and null once erased. `next` is the statement that has taken over what was unpaid. A member gets an extract, which has their own part alone and is signed too. */
export interface Statement {
  format: "kingas-statement/1";
  id: string;
  club: string;
  number: number;
  currency: string;
  time_zone: string;
  since: string | null;
  before: string;
  closed_at: string;
  closed_by: string;
  settles_with: SettlesWith;
  checkpoint: Receipt;
  balances: StatementBalance[];
  corrections: Correction[];
  later_payments: number[];
  name_hashes: Record<string, string>;
  extract_for: string | null;
  debts: Debt[] | null;
  cancelled: Debt[];
  netted: string[];
  left_out: LeftOut[];
  transfers: StatementTransfer[];
  receipt: Receipt;
  names: Names;
  name_salts: Record<string, string>;
  next: string | null;
  disputed: DisputedMoney[];
}

/** In minor units, and positive if owed to the account. `opening`, `played`, `corrections` and `paid` add up to `closing`. `paid_since` is what was paid towards it between the period's end and the close. That leaves `due`, which the transfers clear. */
export interface StatementBalance {
  account: string;
  opening: number;
  played: number;
  corrections: number;
  paid: number;
  closing: number;
  paid_since: number;
  due: number;
}

/** Pass `next` as `after` to get the next page. It is null on the last. */
export interface StatementPage {
  items: Statement[];
  next: string | null;
}

/** `left` is what every payment between the pair has left to pay, and it is `paid` once that is nothing. `payments` were recorded towards it, reversed ones too, and `payment` is the newest. `reported_at` is when the payer has said to have paid, until the next payment. `disputed` is what the two have at stake in open disputes. */
export interface StatementTransfer {
  from: string;
  to: string;
  amount: number;
  reference: string;
  paid: boolean;
  payment: string | null;
  payments: string[];
  left: number;
  reported_at: string | null;
  disputed: number;
}

/** Sums over finished partijas, with rulings. A shared first or last place counts for each who shares it. */
export interface Statistics {
  partijas: number;
  wins: number;
  losses: number;
  points: number;
  result: number;
}

export interface SuggestedTransfer {
  from: string;
  to: string;
  amount: number;
  currency: string;
  names: Names;
}

/** Pass `next` as `after` to get the next page. It is null on the last. `behind_s` is there only while the ledger is behind: what happened in the last so many seconds may be missing. */
export interface SuggestedTransferPage {
  items: SuggestedTransfer[];
  next: string | null;
  behind_s?: number;
}

/** S, H, D or C. Read in any letter case. */
export type Suit = string;

/** A table that was opened without `safeguarded` has those rules from here on. */
export type TableSafeguardedData = object;

export interface TableSafeguardedEvent {
  type: "table_safeguarded";
  stream: string;
  seq: number;
  at: string;
  data: TableSafeguardedData;
  sealed: string | null;
  prev: string;
  hash: string;
}

export interface Ticket {
  ticket: string;
}

/** RFC 9162's hashes in hex, from the leaves up. */
export interface TreeProof {
  hashes: string[];
}

/** Four cards in the order laid, and the seat that took them. */
export interface Trick {
  cards: LaidCard[];
  winner: SeatNumber;
}

export interface TrickTakenData {
  seat: SeatNumber;
  cards: LaidCard[];
}

export interface TrickTakenEvent {
  type: "trick_taken";
  stream: string;
  seq: number;
  at: string;
  data: TrickTakenData;
  sealed: string | null;
  prev: string;
  hash: string;
}

export interface TrumpFixedData {
  trump: Suit;
  turned: Card[];
}

export interface TrumpFixedEvent {
  type: "trump_fixed";
  stream: string;
  seq: number;
  at: string;
  data: TrumpFixedData;
  sealed: string | null;
  prev: string;
  hash: string;
}

export type TrumpRequest = NameTrumpMove | TurnForSuitMove | TurnForHighestMove;

export interface TrumpRequestedData {
  request: TrumpRequest;
  via?: string | null;
  signed?: Signed | null;
  turn: number;
  seat: SeatNumber;
  by: Mover;
  deadline?: string | null;
  reserve_ms?: number | null;
}

export interface TrumpRequestedEvent {
  type: "trump_requested";
  stream: string;
  seq: number;
  at: string;
  data: TrumpRequestedData;
  sealed: string | null;
  prev: string;
  hash: string;
}

/** Turn up to three cards; the highest gives the trump. */
export interface TurnForHighestMove {
  type: "turn_for_highest";
}

/** Turn up to three cards, hoping for this suit. */
export interface TurnForSuitMove {
  type: "turn_for_suit";
  suit: Suit;
}

/** The deals of a partija whose analysis nobody has asked for yet. */
export interface Unanalysed {
  partija: string;
  deals: number[];
}

/** All that a front end needs to draw a table and to offer the next move. */
export interface View {
  id: string;
  status: PartijaStatus;
  seq: number;
  hash: string;
  turn: number;
  you: SeatNumber | null;
  opened_by: string;
  rules: Rules;
  stake: Stake | null;
  clock: Clock | null;
  visibility: Visibility;
  dispute_window_s: number;
  shuffle: Shuffle;
  seats: (SeatView | null)[];
  deal: DealView | null;
  previous_deal: PreviousDeal | null;
  to_move: SeatNumber | null;
  deadline: string | null;
  legal_moves: Move[];
  scores: number[][];
  totals: number[];
  settlement: Settlement | null;
  disputes: number;
  away: SeatNumber[];
  votes: SeatNumber[];
  markable: Markable[];
  missed: MissedMove[];
  ended: EndingCause | null;
  rematch: string | null;
  reserved: Reservation | null;
  club: string | null;
  ruled_deals: RuledDeal[];
  resumes_at: string | null;
  yet_to_move: SeatNumber[];
  abandoned: PartijaAbandonedData | null;
}

export type Visibility = "private" | "public";

/** Of the staked `partijas` that a missed first move made void, this player was the one who missed it in `absent`. In `started`, they took the last seat and another missed it. */
export interface VoidCauser {
  player: string;
  absent: number;
  started: number;
  flagged: boolean;
  partijas: string[];
}

/** A vote to end the partija. It lapses when the deal is scored, or when its seat goes away. */
export interface VoteCastData {
  seat: SeatNumber;
  via?: string | null;
  signed?: Signed | null;
}

export interface VoteCastEvent {
  type: "vote_cast";
  stream: string;
  seq: number;
  at: string;
  data: VoteCastData;
  sealed: string | null;
  prev: string;
  hash: string;
}

export interface VoteWithdrawnData {
  seat: SeatNumber;
}

export interface VoteWithdrawnEvent {
  type: "vote_withdrawn";
  stream: string;
  seq: number;
  at: string;
  data: VoteWithdrawnData;
  sealed: string | null;
  prev: string;
  hash: string;
}

/** `stopped_at` is when the receiver answered 410. `paused_until` is the end of the last pause that it asked for. */
export interface Webhook {
  id: string;
  url: string;
  types: NoticeType[] | null;
  created_at: string;
  stopped_at: string | null;
  paused_until: string | null;
}

/** Pass `next` as `after` to get the next page. It is null on the last. */
export interface WebhookPage {
  items: Webhook[];
  next: string | null;
}

/** The secret is shown only this once. A Standard Webhooks library takes it as it is. */
export interface WebhookSecret {
  id: string;
  url: string;
  types: NoticeType[] | null;
  created_at: string;
  stopped_at: string | null;
  paused_until: string | null;
  secret: string;
}

/** `points` is how far the move went in the direction that was flagged. */
export interface WeighedMove {
  partija: string;
  deal: number;
  turn: number;
  player: string;
  move: Move;
  points: number;
}
