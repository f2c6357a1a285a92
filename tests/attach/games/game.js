// Two runners and a rollback loop. FAULT names the bug. The manual's log writer comes before this, and its replay after.
let world, fault, seat, streak;

function start(options, localPlayers) {
    world = {frame: Number(options.first), runners: [{id: 1, x: 0, score: 0}, {id: 2, x: 5.5, score: 0}]};
    [fault, seat, streak] = [options.fault, localPlayers[0], 0];
}

function advance(inputs) {
    log(world.frame, world, inputs);
    for (const [player, runner] of world.runners.entries()) {
        runner.x += inputs[player] * 0.1;
        if (inputs[player] === 3) runner.score += fault === "unsaved" ? ++streak : 1;
    }
    if (world.frame === 40 && fault === "seat") world.runners[seat].score += 9;
    if (world.frame === 40 && fault === "clock") world.runners[0].score += Date.now() % 100000;
    if (world.frame === 40 && fault === "random") world.runners[0].x += Math.random();
    ++world.frame;
}

const save = () => structuredClone(world);
const load = (saved) => (world = structuredClone(saved));
const pressed = (player, frame) => (frame < 0 ? 0 : Math.floor((frame + 9 * player) / (11 + 6 * player)) % 4);

function play() {
    const [local, lag, saves] = [Number(process.env.SEAT), 3, []];
    start({fault: process.env.FAULT, first: process.env.FIRST ?? "0"}, [local]);
    for (let now = 0; now < 120; ++now) {
        const wrong = pressed(1 - local, now - lag) !== pressed(1 - local, now - lag - 1);
        if (wrong) load(saves[now - lag]);
        for (let tick = wrong ? now - lag : now; tick <= now; ++tick) {
            saves[tick] = save();
            advance([0, 1].map((player) => pressed(player, player === local ? tick : Math.min(tick, now - lag))));
        }
    }
}
