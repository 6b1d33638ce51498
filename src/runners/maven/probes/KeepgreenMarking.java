// Adds calls of KeepgreenAgent to the project's classes as they are loaded. No member is added, and no line moves.
package keepgreen;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

public final class KeepgreenMarking implements ClassFileTransformer, Opcodes {
    private static final Pattern TEST = Pattern.compile(
        "Lorg/(junit|testng)/(.*/)?((Parameterized|Repeated)?Test|TestTemplate|(Before|After)(Each|Method)?);");
    /** What these make outlives the test that first needs it. */
    private static final Pattern SET_UP = Pattern.compile(".*/annotation/(Bean|PostConstruct);");
    private static final Pattern LAMBDA = Pattern.compile("^lambda\\$([^$]+)\\$.*");

    private final Set<String> packages = new HashSet<>();
    private final Class<?> agent;
    private final ToIntFunction<String> register;
    private final Runnable giveUp;

    /** A package is the project's if one of the `folders` of its sources ends in it. */
    public KeepgreenMarking(List<String> folders, Class<?> agent, ToIntFunction<String> register, Runnable giveUp) {
        for (String folder : folders) {
            for (int at = folder.indexOf('/'); at >= 0; at = folder.indexOf('/', at + 1)) {
                packages.add(folder.substring(at + 1));
            }
        }
        this.agent = agent;
        this.register = register;
        this.giveUp = giveUp;
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        if (loader == null || name == null || name.startsWith("java/") || !packages.contains(packageOf(name))) return null;
        try {
            if (Class.forName(agent.getName(), false, loader) != agent) throw new ClassNotFoundException();
            ClassReader reader = new ClassReader(bytes);
            ClassWriter writer = new ClassWriter(reader, 0);
            reader.accept(new MarkedClass(writer, name), 0);
            return writer.toByteArray();
        } catch (Exception | LinkageError error) {
            giveUp.run();
            return null;
        }
    }

    /** With its last slash. */
    private static String packageOf(String className) {
        return className.substring(0, className.lastIndexOf('/') + 1);
    }

    /** As the source has it: a constructor has its class's name, and a lambda that of the function around it. */
    private static String nameInSource(String className, String method) {
        String name = LAMBDA.matcher(method).replaceFirst("$1");
        if (!name.equals("<init>") && !name.equals("new")) return name;
        return className.substring(Math.max(className.lastIndexOf('/'), className.lastIndexOf('$')) + 1);
    }

    private final class MarkedClass extends ClassVisitor {
        private final String className;
        private String file;
        /** The function that holds a local or an anonymous class. */
        private String holder = "";

        MarkedClass(ClassVisitor next, String className) {
            super(ASM9, next);
            this.className = className;
        }

        @Override
        public void visitSource(String source, String debug) {
            super.visitSource(source, debug);
            if (source != null) file = packageOf(className) + source;
        }

        @Override
        public void visitOuterClass(String outer, String method, String descriptor) {
            super.visitOuterClass(outer, method, descriptor);
            if (method != null) holder = "\t" + nameInSource(outer, method);
        }

        @Override
        public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
            MethodVisitor next = super.visitMethod(access, name, descriptor, signature, thrown);
            if (file == null) return next;
            String function = file + "\t" + nameInSource(className, name) + holder;
            return new MarkedMethod(next, function, (access & ACC_STATIC) != 0, name.equals("<clinit>") ? "SetUp" : null);
        }
    }

    private final class MarkedMethod extends MethodVisitor {
        private final String function;
        private final boolean isStatic;
        private final Label start = new Label();
        /** `Test` or `SetUp`, if the agent is also told when it ends. */
        private String span;

        MarkedMethod(MethodVisitor next, String function, boolean isStatic, String span) {
            super(ASM9, next);
            this.function = function;
            this.isStatic = isStatic;
            this.span = span;
        }

        @Override
        public AnnotationVisitor visitAnnotation(String descriptor, boolean isVisible) {
            if (!isStatic && TEST.matcher(descriptor).matches()) span = "Test";
            if (SET_UP.matcher(descriptor).matches()) span = "SetUp";
            return super.visitAnnotation(descriptor, isVisible);
        }

        @Override
        public void visitCode() {
            super.visitCode();
            if ("Test".equals(span)) {
                super.visitVarInsn(ALOAD, 0);
                call("beginTest", "(Ljava/lang/Object;)V");
            } else if (span != null) {
                call("beginSetUp", "()V");
            }
            super.visitLabel(start);
            super.visitLdcInsn(register.applyAsInt(function));
            call("enter", "(I)V");
        }

        @Override
        public void visitInsn(int opcode) {
            if (span != null && opcode >= IRETURN && opcode <= RETURN) call("end" + span, "()V");
            super.visitInsn(opcode);
        }

        @Override
        public void visitMaxs(int stack, int locals) {
            if (span != null) {
                Label handler = new Label();
                super.visitLabel(handler);
                super.visitTryCatchBlock(start, handler, handler, null);
                super.visitFrame(F_FULL, 0, null, 1, new Object[] {"java/lang/Throwable"});
                call("end" + span, "()V");
                super.visitInsn(ATHROW);
            }
            super.visitMaxs(Math.max(stack, 1), locals);
        }

        private void call(String method, String descriptor) {
            super.visitMethodInsn(INVOKESTATIC, agent.getName().replace('.', '/'), method, descriptor, false);
        }
    }
}
