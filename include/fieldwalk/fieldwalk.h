// The C++ interface of fieldwalk. docs/api.md describes it.
#pragma once

#include <fieldwalk/geo.h>
#include <fieldwalk/gravity.h>
#include <fieldwalk/image.h>
#include <fieldwalk/sph.h>
#include <fieldwalk/spline.h>
#include <fieldwalk/tree.h>
#include <fieldwalk/version.h>

namespace fieldwalk {
using namespace v1;
}
