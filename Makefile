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
