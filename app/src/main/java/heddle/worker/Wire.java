package heddle.worker;

import heddle.syntax.SourceText;
import java.io.IOException;
import java.io.InputStream;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Object streams between two processes of one build, which also carry records, paths and optionals.
 * The JDK's own way with records is slow to start, and would show in the public types.
 */
final class Wire {
  private Wire() {}

  /** Stands for an object that isn't serializable. */
  @SuppressWarnings("serial")
  private static final class Parts implements Serializable {
    private final Class<?> type;
    private final Object[] values;

    Parts(Class<?> type, Object... values) {
      this.type = type;
      this.values = values;
    }
  }

  /** Writes one message, and keeps no reference to it. */
  static void write(Object message, OutputStream out) throws IOException {
    ObjectOutputStream stream =
        new ObjectOutputStream(out) {
          {
            enableReplaceObject(true);
          }

          @Override
          protected Object replaceObject(Object object) {
            return partsOf(object);
          }
        };
    stream.writeObject(message);
    stream.flush();
  }

  // Both ends are Heddle's own processes, on a pipe that nothing else holds.
  @SuppressWarnings("BanSerializableRead")
  static <T> T read(Class<T> type, InputStream in) throws IOException {
    ObjectInputStream stream =
        new ObjectInputStream(in) {
          {
            enableResolveObject(true);
          }

          @Override
          protected @Nullable Object resolveObject(@Nullable Object object) {
            return object instanceof Parts parts ? built(parts.type, parts.values) : object;
          }
        };
    try {
      return type.cast(stream.readObject());
    } catch (ClassNotFoundException e) {
      throw new InvalidObjectException(e.toString());
    }
  }

  private static Object partsOf(Object object) {
    if (object instanceof Path path) {
      return new Parts(Path.class, path.toString());
    }
    if (object instanceof SourceText text) {
      return new Parts(SourceText.class, (Object) text.bytes());
    }
    if (object instanceof Optional<?> optional) {
      return new Parts(Optional.class, optional.stream().toArray());
    }
    if (object instanceof OptionalLong optional) {
      return new Parts(OptionalLong.class, optional.stream().boxed().toArray());
    }
    if (object instanceof OptionalInt optional) {
      return new Parts(OptionalInt.class, optional.stream().boxed().toArray());
    }
    if (!(object instanceof Record)) {
      return object;
    }
    RecordComponent[] components = object.getClass().getRecordComponents();
    Object[] values = new Object[components.length];
    try {
      for (int i = 0; i < values.length; i++) {
        values[i] = components[i].getAccessor().invoke(object);
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.toString(), e);
    }
    return new Parts(object.getClass(), values);
  }

  private static Object built(Class<?> type, Object[] values) {
    if (type == Path.class) {
      return Path.of((String) values[0]);
    }
    if (type == SourceText.class) {
      return new SourceText((byte[]) values[0]);
    }
    if (type == Optional.class) {
      return Arrays.stream(values).findAny();
    }
    if (type == OptionalInt.class) {
      return Arrays.stream(values).mapToInt(Integer.class::cast).findAny();
    }
    if (type == OptionalLong.class) {
      return Arrays.stream(values).mapToLong(Long.class::cast).findAny();
    }
    try {
      Constructor<?> canonical =
          type.getDeclaredConstructor(
              Arrays.stream(type.getRecordComponents())
                  .map(RecordComponent::getType)
                  .toArray(Class<?>[]::new));
      return canonical.newInstance(values);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.toString(), e);
    }
  }
}
