# Each target first installs the Debian packages that it lacks.
.PHONY: build demo test lint format bundle

build:
	scripts/install-packages build
	cmake --preset release
	cmake --build --preset release

demo: build
	build/release/fieldwalk demo -o build/demo --overwrite

test:
	scripts/install-packages build test
	cmake --preset dev
	cmake --build --preset dev
	ctest --preset dev

lint:
	scripts/install-packages build test lint
	cmake --preset dev
	scripts/lint

format:
	scripts/install-packages lint
	find src tests -type f | grep -E '\.(h|cpp|cu|cuh|cl)$$' | xargs clang-format-22 -i

bundle:
	scripts/install-packages build test bundle
	cmake --preset bundle
	cmake --build --preset bundle
	scripts/bundle build/bundle build/fieldwalk.tar.xz
