// A shuffler under test. Run it to print 100,000 deals, one whole deck a line.
//
//   mulliganaudit audit --gate --command 'node examples/shuffler.js'
//   mulliganaudit audit --gate --command 'node examples/shuffler.js --broken'

function shuffle(cards) {
  for (let place = cards.length - 1; place > 0; place--) {
    const partner = Math.floor(Math.random() * (place + 1));
    [cards[place], cards[partner]] = [cards[partner], cards[place]];
  }
  return cards;
}

function brokenShuffle(cards) {
  return cards.sort(() => Math.random() - 0.5);
}

const deal = process.argv.includes("--broken") ? brokenShuffle : shuffle;
for (let game = 0; game < 100000; game++) {
  const deck = Array.from({ length: 60 }, (_, card) => card); // always the same starting order
  console.log(JSON.stringify(deal(deck)));
}
