#!/usr/bin/env bash
# Usage: cross/libraries.sh windows|arm64
# Puts the static libraries that a cross build needs into build/TARGET/libraries. They come from the Debian mirrors that
# this machine uses, through an apt state of their own, so this needs no root and changes nothing else.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
target=$1
root=${here%/*}/build/$target/libraries
work=$root/work
stamp=$(cat "$here/libraries.sh" "$here/$target.cmake" "$here/common.cmake" | sha256sum)
[[ $(cat "$root/stamp" 2>/dev/null) != "$stamp" ]] || exit 0

apt() {
    apt-get -qq -o Dir::State::Lists="$work/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$work" \
        -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=/dev/null \
        -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)" "$@"
}

# use_release NAME: makes `apt` take from that release of Debian, with its security updates.
use_release() {
    local mirror suite
    apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE)' 'Component: main' | sort -u |
        while read -r mirror suite; do
            [[ $suite =~ ^bookworm(-security)?$ ]] || continue
            printf "%s [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] %s %s main\n" \
                deb "$mirror" "${suite/bookworm/$1}" deb-src "$mirror" "${suite/bookworm/$1}"
        done >sources.list
    [[ -s sources.list ]] || { echo "Cross builds need Debian 12 among apt's sources." >&2; return 2; }
    apt update
}

unpack() {
    apt download "$@"
    for package; do dpkg-deb -x "$package"_*.deb "$root"; done
}

# build NAME TARGET FOLDER OPTION...: a CMake project.
build() {
    cmake -S "$3" -B "$1.build" -G Ninja --toolchain "$here/$target.cmake" -DCMAKE_INSTALL_PREFIX="$root/usr" \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_{C,CXX}_FLAGS_RELEASE='-O2 -DNDEBUG' -DCMAKE_INSTALL_LIBDIR=lib \
        -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF "${@:4}"
    cmake --build "$1.build" --target "$2"
}

# archive NAME ARGUMENT...: a library that needs nothing but the compiler.
archive() {
    mkdir "$1.objects"
    (cd "$1.objects" && "$compiler" -O2 -DNDEBUG -fPIC -w -c -I"$root/usr/include" "${@:2}")
    "${compiler%-gcc*}-ar" rcs "$root/usr/lib/lib$1.a" "$1.objects"/*.o
}

# describe NAME LIBRARIES [FLAGS]: a pkg-config file, with all that a static link needs.
describe() {
    local version
    version=$(find . -maxdepth 1 -name "*$1*_*" -print -quit | sed 's/[^_]*_\([0-9.]*[0-9]\).*/\1/')
    printf '%s\n' "Name: $1" "Description: $1" "Version: $version" "Libs: $2" "Cflags: ${3:-}" \
        >"$root/usr/lib/pkgconfig/$1.pc"
}

# Debian has no static ENet, and its CMake packages of the other two name shared libraries.
build_for_both() {
    cp -r enet-*/include/enet "$root/usr/include"
    archive enet "$work"/enet-*/*.c -DHAS_{FCNTL,POLL,GETADDRINFO,GETNAMEINFO,INET_PTON,INET_NTOP,MSGHDR_FLAGS,SOCKLEN_T}
    build fmt install fmtlib-*/ -DFMT_DOC=OFF -DFMT_TEST=OFF
    build zstd install libzstd-*/build/cmake -DZSTD_BUILD_{PROGRAMS,SHARED}=OFF -DZSTD_{LEGACY,MULTITHREAD}_SUPPORT=OFF
}

build_libarchive() {
    build lzma liblzma xz-utils-*/
    cp -r xz-utils-*/src/liblzma/api/lzma{,.h} libarchive-*/libarchive/archive{,_entry}.h "$root/usr/include"
    cp lzma.build/liblzma.a "$root/usr/lib"
    # It would run a program to learn how zlib is called.
    build archive archive_static libarchive-*/ -DCMAKE_C_FLAGS=-DLZMA_API_STATIC -DZLIB_USE_STATIC_LIBS=ON \
        -DZLIB_WINAPI_EXITCODE=1 -DZLIB_WINAPI_EXITCODE__TRYRUN_OUTPUT= \
        -DENABLE_{TAR,CPIO,CAT,TEST,WERROR,OPENSSL,LIBB2,LZ4,ZSTD,BZip2,LIBXML2,EXPAT,PCREPOSIX,ICONV,ACL,XATTR}=OFF
    cp archive.build/libarchive/libarchive_static.a "$root/usr/lib/libarchive.a"
}

build_the_rest() {
    mkdir sqlite.build "$root/usr/include/re2"
    (cd sqlite.build && ../sqlite3-*/configure --disable-tcl && make -s sqlite3.c)
    cp -r sqlite.build/sqlite3.h libuv1-*/include/* "$root/usr/include"
    cp re2-*/re2/{re2,stringpiece}.h "$root/usr/include/re2"
    archive sqlite3 -DSQLITE_OMIT_LOAD_EXTENSION "$work/sqlite.build/sqlite3.c"
    archive uv -DWIN32_LEAN_AND_MEAN -I "$work"/libuv1-*/src "$work"/libuv1-*/src{,/win}/*.c
    PATH=/usr/bin:$PATH make -s -C re2-*/ REBUILD_TABLES=1 re2/{perl_groups,unicode_casefold,unicode_groups}.cc
    archive re2 -I "$work"/re2-*/ "$work"/re2-*/{re2/*,util/rune,util/strutil}.cc
    build gtest install "$root/usr/src/googletest" -DCMAKE_CXX_FLAGS_RELEASE=-O0
}

# Runs the functions at once. Their output is shown only if they fail.
side_by_side() {
    local step status=0
    local -A started
    for step; do "$step" >"$step.log" 2>&1 & started[$step]=$!; done
    for step; do wait "${started[$step]}" || { status=2; tail -n 30 "$step.log" | cut -c -300 >&2; }; done
    return "$status"
}

echo "Getting the libraries for $target. This happens once." >&2
rm -rf "$root"
mkdir -p "$work/lists/partial" "$root/usr/lib/pkgconfig"
cd "$work"
use_release trixie # For ENet 1.3.18. The native build has 1.3.17, so cross-play tests one against the other.
apt source enet >/dev/null
use_release bookworm
unpack nlohmann-json3-dev libcli11-dev rapidjson-dev libkainjow-mustache-dev libxxhash-dev libglm-dev
apt source fmtlib libzstd >/dev/null
if [[ $target == arm64 ]]; then
    compiler=aarch64-linux-gnu-gcc
    system_notices=(/usr/share/doc/libc6-arm64-cross/copyright)
    unpack lib{sqlite3,uv1,re2,archive,lzma,lz4,bz2,gtest,gmock}-dev zlib1g-dev nettle-dev
    find "$root/usr" -name '*.so' -delete
    side_by_side build_for_both
    describe libarchive '-larchive -lnettle -llzma -lzstd -llz4 -lbz2 -lz'
    describe libuv -luv_a
else
    compiler=x86_64-w64-mingw32-gcc-posix
    system_notices=(/usr/share/doc/{mingw-w64-common,libz-mingw-w64}/copyright)
    unpack googletest
    apt source sqlite3 re2 libuv1 libarchive xz-utils >/dev/null
    side_by_side build_for_both build_libarchive build_the_rest
    describe libarchive '-larchive -llzma -l:libz.a -lbcrypt' -DLIBARCHIVE_STATIC
    describe libuv '-luv -lpsapi -liphlpapi -luserenv -lws2_32'
fi
describe re2 -lre2
mkdir "$root/notices"
for notice in */debian/copyright "$root"/usr/share/doc/*/copyright "${system_notices[@]}"; do
    package=${notice%/copyright}
    cp "$notice" "$root/notices/$(basename "${package%/debian}").txt"
done
cd "$root"
rm -r "$work"
echo "$stamp" >stamp
