// Notes which of the project's functions each test class enters. recording/traces.ts reads the log.
package keepgreen;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;

public final class KeepgreenAgent {
    /** Owns what runs outside a test, such as the start of a Spring context, since any later test may use that. */
    private static final String SHARED = "*";
    private static final String LISTED = "-";

    private static final List<String> functions = new ArrayList<>();
    private static final Set<String> lines = new HashSet<>();
    /** By function, who was last noted to enter it. */
    private static volatile String[] lastOwners = new String[1024];
    private static volatile String owner = SHARED;
    private static volatile boolean isIncomplete;
    private static String testClass = SHARED;
    private static Thread testThread;
    private static int openTests;
    private static int openSetUps;

    public static void premain(String options, Instrumentation instrumentation) {
        try {
            Path folder = Paths.get(System.getenv("KEEPGREEN_JVM_TRACES"));
            URL jar = KeepgreenAgent.class.getProtectionDomain().getCodeSource().getLocation();
            // A loader of its own keeps ASM off the tests' class path.
            ClassLoader loader = new URLClassLoader(new URL[] {jar, new URL(jar, "asm.jar")}, null);
            Object marking = loader.loadClass("keepgreen.KeepgreenMarking").getConstructors()[0].newInstance(
                Files.readAllLines(folder.resolve("folders")),
                KeepgreenAgent.class,
                (ToIntFunction<String>) KeepgreenAgent::register,
                (Runnable) () -> isIncomplete = true);
            // One that can retransform comes after JaCoCo's, which has to see a class as it was compiled.
            instrumentation.addTransformer((ClassFileTransformer) marking, true);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> write(folder)));
        } catch (Exception | LinkageError error) {
            // The tests run without a record.
        }
    }

    public static void enter(int function) {
        if (lastOwners[function] != owner) note(function);
    }

    public static synchronized void beginTest(Object test) {
        if (openTests++ == 0) {
            testThread = Thread.currentThread();
            testClass = nameOf(test.getClass());
        }
        // Where tests run side by side, the set-up of one cannot be told from the body of another.
        if (testThread != Thread.currentThread()) isIncomplete = true;
        chooseOwner();
    }

    public static synchronized void endTest() {
        openTests--;
        chooseOwner();
    }

    public static synchronized void beginSetUp() {
        openSetUps++;
        chooseOwner();
    }

    public static synchronized void endSetUp() {
        openSetUps--;
        chooseOwner();
    }

    private static void chooseOwner() {
        owner = openTests > 0 && openSetUps == 0 ? testClass : SHARED;
    }

    /** A class that is nested in an abstract one runs as part of some subclass, which its name does not show. */
    private static String nameOf(Class<?> type) {
        Class<?> outer = type.getEnclosingClass();
        if (outer != null) return nameOf(outer);
        return Modifier.isAbstract(type.getModifiers()) ? SHARED : type.getName();
    }

    private static synchronized int register(String function) {
        functions.add(function);
        lines.add(LISTED + "\t" + function);
        if (functions.size() > lastOwners.length) lastOwners = Arrays.copyOf(lastOwners, 2 * lastOwners.length);
        return functions.size() - 1;
    }

    private static synchronized void note(int function) {
        lastOwners[function] = owner;
        lines.add(owner + "\t" + functions.get(function));
    }

    /** A log is whole or absent. */
    private static synchronized void write(Path folder) {
        if (isIncomplete) return;
        try {
            Path draft = Files.write(Files.createTempFile(folder, null, null), lines);
            Files.move(draft, Paths.get(draft + ".log"));
        } catch (Exception error) {
            // Its tests are out of sight.
        }
    }
}
