#include "tests/box2d/game/game.hpp"

#include <algorithm>

namespace crates {
namespace {

/// The stacks settle before the players may move.
constexpr forkpoint::Frame countdown_ticks = 20;
constexpr int crates_in_a_stack = 4;
constexpr float half_crate = 0.5F;
constexpr float stack_spacing = 1.5F;
constexpr float half_room = 40;
constexpr float push_force = 150;
constexpr float lift_force = 30;
constexpr float step_seconds = 1.0F / 60;
constexpr int velocity_iterations = 8;
constexpr int position_iterations = 3;

void add_room(b2World& physics) {
    const b2BodyDef fixed;
    const b2Vec2 corners[] = {{-half_room, 0}, {-half_room, half_room}, {half_room, half_room}, {half_room, 0}};
    b2ChainShape walls;
    walls.CreateLoop(corners, 4);
    physics.CreateBody(&fixed)->CreateFixture(&walls, 0);
}

void add_body(b2World& physics, const Body& body) {
    const bool is_player = body.id < player_count;
    b2BodyDef definition;
    definition.type = b2_dynamicBody;
    definition.position = {body.x, body.y};
    definition.angle = body.angle;
    definition.fixedRotation = is_player;
    definition.userData.pointer = body.id;
    b2PolygonShape box;
    box.SetAsBox(half_crate, half_crate);
    b2FixtureDef fixture;
    fixture.shape = &box;
    fixture.density = is_player ? 4 : 1;
    fixture.friction = 0.4F;
    physics.CreateBody(&definition)->CreateFixture(&fixture);
}

std::unique_ptr<b2World> build_physics(const std::vector<Body>& bodies) {
    auto physics = std::make_unique<b2World>(b2Vec2(0, -10));
    physics->SetWarmStarting(CRATES_FIX == 0);
    physics->SetAllowSleeping(CRATES_FIX == 0);
    add_room(*physics);
    for (const Body& body : bodies) add_body(*physics, body);
    return physics;
}

/// Calls `visit` with each saved body and its twin in Box2D.
template <class Visit>
void for_each_pair(World& world, b2World& physics, const Visit& visit) {
    for (b2Body* twin = physics.GetBodyList(); twin; twin = twin->GetNext()) {
        if (twin->GetType() == b2_dynamicBody) visit(world.bodies.at(twin->GetUserData().pointer), *twin);
    }
}

/// A rollback may have loaded other bodies since the last tick.
void copy_to_physics(const Body& body, b2Body& twin) {
    twin.SetTransform({body.x, body.y}, body.angle);
    twin.SetLinearVelocity({body.vx, body.vy});
    twin.SetAngularVelocity(body.spin);
}

void copy_from_physics(Body& body, const b2Body& twin) {
    body.x = twin.GetPosition().x;
    body.y = twin.GetPosition().y;
    body.angle = twin.GetAngle();
    body.vx = twin.GetLinearVelocity().x;
    body.vy = twin.GetLinearVelocity().y;
    body.spin = twin.GetAngularVelocity();
}

}  // namespace

World make_world(std::uint32_t stacks) {
    const float left = -stack_spacing * static_cast<float>(stacks - 1) / 2;
    World world;
    const auto add = [&](float x, float y) {
        world.bodies.push_back({.id = static_cast<std::uint32_t>(world.bodies.size()), .x = x, .y = y});
    };
    add(left - stack_spacing, half_crate);
    add(stack_spacing - left, half_crate);
    for (std::uint32_t stack = 0; stack < stacks; ++stack) {
        for (int level = 0; level < crates_in_a_stack; ++level) {
            add(left + stack_spacing * static_cast<float>(stack), half_crate * static_cast<float>(2 * level + 1));
        }
    }
#if CRATES_FIX != 2
    world.physics = build_physics(world.bodies);
#endif
    return world;
}

void tick(World& world, forkpoint::Tick<samples::Stick>& t) {
#if CRATES_FIX == 2
    const std::unique_ptr<b2World> physics = build_physics(world.bodies);
    const auto is_still = [](const Body& body) { return body.id < player_count || b2Abs(body.vx) < 0.01F; };
    world.ticks_at_rest = std::ranges::all_of(world.bodies, is_still) ? world.ticks_at_rest + 1 : 0;
#else
    const std::unique_ptr<b2World>& physics = world.physics;
#endif
    for_each_pair(world, *physics, [&](const Body& body, b2Body& twin) {
        copy_to_physics(body, twin);
        if (body.id >= player_count || t.frame() < countdown_ticks) return;
        const samples::Stick stick = t.input(body.id);
        twin.ApplyForceToCenter({push_force * static_cast<float>(stick.x), lift_force * static_cast<float>(stick.y)},
                                true);
    });
    physics->Step(step_seconds, velocity_iterations, position_iterations);
    for_each_pair(world, *physics, copy_from_physics);
}

}  // namespace crates
