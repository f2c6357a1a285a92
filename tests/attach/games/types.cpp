// Varied types. The program prints where each member lies, and for a bit-field which bits it takes. It is C and C++.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef enum Way { BACK = -2, STILL, ON = 200 } Way;
typedef struct {
    float x, y;
} Point;
typedef const volatile Point Fixed;

#pragma pack(push, 1)
struct Packed {
    char tag;
    int64_t wide;
    uint32_t low : 7, across : 30;
};
#pragma pack(pop)

#ifdef __cplusplus
#include <array>
#include <atomic>
#include <optional>
#include <string>
#include <vector>

enum class Small : std::int8_t { minus = -1 };
struct Empty {};
struct Base {
    int hp;
    char mark;
};
struct Mixin {
    short hp;
    double mass;
};
namespace game {
template <class T>
struct Box {
    T held;
};
struct Hero : Empty, Base, Mixin {
    virtual ~Hero() = default;
    static int count;
    char level;
};
}  // namespace game
#endif

struct All {
    char letter;
    double real;
    bool yes;
    Way way;
    Point points[3];
    int16_t grid[2][5];
    char name[7];
    struct All* next;
    void (*think)(void);
    const char* names[2];
    unsigned three : 3;
    int minus : 9;
    unsigned : 4;
    bool bit : 1;
    uint64_t forty : 40;
    struct Packed packed;
    union {
        float speed;
        int16_t ammo;
    } either;
    union {
        void* handle;
        int32_t numbers[4];
    } mixed;
    struct {
        uint8_t inner;
        uint32_t unnamed;
    };
    union {
        char five[5];
        int32_t four;
    } padded[3];
    long double huge;
    __attribute__((aligned(32))) uint8_t aligned;
#ifdef __cplusplus
    Small small;
    game::Hero hero;
    std::array<std::array<Point, 2>, 3> corners;
    game::Box<std::pair<char, long>> box;
    std::atomic<int> shared;
    std::optional<int> maybe;
    std::string text;
    std::vector<int> list;
    int All::*member;
#endif
    uint8_t last;
};

static struct All all;
Fixed* unused;

#define AS(path, member) printf("%s %td %zu\n", path, (char*)&all.member - (char*)&all, sizeof all.member)
#define AT(member) AS(#member, member)
#define BITS(member) all.member = -1, print_bits(#member), all.member = 0

static void print_bits(const char* path) {
    int first = -1, count = 0;
    for (int bit = 0; bit < 8 * (int)offsetof(struct All, aligned); ++bit) {
        if ((((const unsigned char*)&all)[bit / 8] >> bit % 8 & 1) != 0 && count++ == 0) first = bit;
    }
    printf("%s %d -%d\n", path, first, count);
}

int main(void) {
    printf("all 0 %zu\n", sizeof all);
    AT(letter), AT(real), AT(yes), AT(way), AT(points), AT(points[0]), AT(points[0].x), AT(points[0].y);
    AT(grid), AT(grid[0]), AT(grid[0][0]), AT(name), AT(next), AT(think), AT(names);
    BITS(three), BITS(minus), BITS(bit), BITS(forty), BITS(packed.low), BITS(packed.across);
    AT(packed), AT(packed.tag), AT(packed.wide), AT(either), AT(mixed), AT(inner), AT(unnamed), AT(padded),
        AT(padded[0]), AT(huge), AT(aligned), AT(last);
#ifdef __cplusplus
    AT(small), AT(hero), AS("hero.hp", hero.Base::hp), AT(hero.mark), AS("hero.Mixin_hp", hero.Mixin::hp),
        AT(hero.mass), AT(hero.level);
    AT(corners), AT(corners[0]), AT(corners[0][0]), AT(corners[0][0].x), AT(corners[0][0].y);
    AT(box), AT(box.held), AT(box.held.first), AT(box.held.second), AT(shared), AT(maybe), AT(text), AT(list),
        AT(member);
#endif
    return 0;
}
