# Two runners and a rollback loop. FAULT names the bug. The manual's log writer and its replay come after this.
extends SceneTree

var world
var fault
var streak = 0

func _init():
    open_log()
    if not replay(): play()
    quit()

func start(options, _local_players):
    world = {"frame": 0, "runners": [{"id": 1, "at": Vector2(0, 0), "score": 0}, {"id": 2, "at": Vector2(5.5, 1), "score": 0}]}
    fault = options["fault"]

func advance(inputs):
    log_state(world.frame, world, inputs)
    for player in 2:
        var runner = world.runners[player]
        runner.at.x += inputs[player] * 0.1
        if inputs[player] == 3:
            streak += 1
            runner.score += streak if fault == "unsaved" else 1
    world.frame += 1

func save_state():
    return world.duplicate(true)

func load_state(saved):
    world = saved.duplicate(true)

func pressed(player, frame):
    return 0 if frame < 0 else (frame + 9 * player) / (11 + 6 * player) % 4

func play():
    var local = int(OS.get_environment("SEAT"))
    var saves = {}
    start({"fault": OS.get_environment("FAULT")}, [local])
    for now in 120:
        var wrong = pressed(1 - local, now - 3) != pressed(1 - local, now - 4)
        if wrong: load_state(saves[now - 3])
        for tick in range(now - 3 if wrong else now, now + 1):
            saves[tick] = save_state()
            var inputs = []
            for player in 2: inputs.append(pressed(player, tick if player == local else int(min(tick, now - 3))))
            advance(inputs)
    log_file.close()

