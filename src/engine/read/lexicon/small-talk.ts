/** Words that cannot change a number. Any word that is on no list is assumed to matter. */

/** The glue of a sentence. These are a name only when typed as one: "us" is not "US". */
export const FUNCTION_WORDS = `a, an, the, of, in, on, at, to, for, from, as, into, onto, about, around, during, within,
  through, throughout, via, i, im, ive, id, ill, me, my, we, weve, wed like, our, ours, us, you, your, youre, u, ur, ya, he, she,
  his, her, what, whats, whatre, whatd, wat, how, hows, howd, much, many, where, wheres, who, whos, whose, that, thats, this, there, theres,
  here, be, been, being, am, can, could, would, should, shall, if, so, but, then, now, some, one, ones, both, let, lets,
  may i, may we, ok, okay, k, oh, ah, um, hmm, yes, yeah, yep, well, very, really, s, having, done, doing, hey, hi, yo, re`;

/** Courtesy, and the verbs and nouns that requests come wrapped in. A real name that uses one still wins. */
export const CHATTER = `hello, hiya, heya, morning, good morning, afternoon, good afternoon, evening, good evening, team, all good,
  hi all, hey all, morning all, hi there, folks, guys, mate, bot, plumbline, please, pls, plz, pleez, kindly, thanks, thank you, thank, thx, ty, tia, ta, cheers,
  thanks again, many thanks, thanks a lot, much appreciated, appreciated, appreciate it, in advance, sorry, apologies, oops, whoops, actually, wait, hang on,
  cool, nice, great, good, perfect, awesome, lovely, brilliant, excellent, sweet, super, right, alright, fine, sure, got it, makes sense, interesting, ouch, yikes, lol, haha,
  quick, quickly, quick one, quick q, qq, question, one more, one more thing, last one, last thing, another, another one, next one, different question, separate question, new question, unrelated,
  btw, fyi, asap, urgent, urgently, by eod, when you get a sec, when you get a chance, when you get a minute, when you have a sec, when you have a moment,
  when you have a minute, when you can, if you can, if possible, no rush, before the call, before the meeting, before lunch, no worries, if not, no big deal, ignore my last message, ignore my last, ignore that, scratch that, scrap that, advise, going by, for now, be honest, honestly, out of interest, out of curiosity, curious, wondering, wonder,
  any idea, any chance, by any chance, do you know, happen to, i mean, i meant, meant, would you mind, mind, is it possible, possible, able, be able, help me, help me out, can you help,
  get, gets, got, gotten, getting, give, gives, gave, given, gimme, show, shows, showing, shown, tell, telling, told, someone, somebody, anyone, sending, giving, send, share with me, you share, please share, provide, pull, pull up, pulled, pulling, pull out,
  pull together, put together, putting together, putting, put, grab, fetch, find, find out, dig up, dig out, look, look up, looks, looked, looking, like, see, saw, seen, seeing, check, checking, double check,
  sanity check, confirm, remind, know, need, needs, needed, want, wants, wanted, wanna, love, ask, asks, asked, asking, run, ran, running, display, flag, highlight, identify, name, point out, call out, for a sec, for a second, for a minute, for a moment, report, reported, reporting, work out, say, says,
  bring, brings, brought, bringing, bring up, drive, drives, drove, driven, driving, generate, generates, generated, generating, deliver, delivers, delivered, delivering, produce, produced,
  achieve, achieved, receive, received, record, recorded, log, logged, make, makes, made, making, made up, make up, makes up, take, takes, took, taken, taking, leave, strip, land, landed, pick up, picked up,
  rack up, racked up, clock, clocked, end up, ended up, finish, finished, hit, reached, manage, managed, earn, earned, we win, we won, acquire, acquired, gain us, serve, served, issue, issued, placed, captured, capture,
  account for, accounts for, accounted for, contribute, contributed, represent, represents, attributed, attributable, responsible, sitting, sit, stand, standing, tracking, work, works, worked,
  perform, performs, performed, performing, performer, performers, performance, came through, come through, came out, come out, coming out, come to, came to, used, use, switch, try, redo, rerun, filter, filtered, narrow, limit, restrict, keep, focus,
  number, numbers, figure, figures, amount, volume, level, result, results, stats, data, info, detail, details, view, update, summary, overview, rundown, read, snapshot,
  exact, roughly, approx, approximately, ballpark, actual, current, whole, entire, full, period, terms, in terms of, based on, basis, wise, called, named, respective, respectively, different, various, ad, ads, advertising, media, marketing,
  client, the client, boss, finance, manager, account, the account, system, dashboard, for us, on the phone, on a call, on the call, in a meeting, for context, for reference, side, people, selling, create, build`;

/** What an answer is wanted for. After "for the", "for my" and so on, words that lead up to one of these are skipped. */
export const OCCASIONS = new Set(
  `report reports deck slide slides review meeting call wip qbr standup presentation pack email recap invoice invoicing
  sheet spreadsheet tracker wrap writeup catchup sync update board preso doc notes summary agenda`.split(/\s+/),
);
