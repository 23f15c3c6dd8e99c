#pragma once

struct Shape {
  virtual ~Shape() = default;
  virtual int corners() const = 0;
  /// The device cannot run this, and is never asked to.
  virtual void draw() const;
};

/// These put an object on the device, whose class the caller does not know.
Shape *mapDeclaredShape();
Shape *mapPlainShape();
